#include "oracles/stages/DAGSuspects.h"

#include "llvm/Support/Regex.h"

#include <set>

namespace iselfuzz {

/// By the name that LLVM prints.
static unsigned weightOf(StringRef Node) {
  static const Regex Glue(
      "^(Assert.*|Copy(To|From)Reg|TokenFactor|merge_values|callseq.*|lifetime."
      "*|br|undef|poison|.*Constant.*|"
      ".*FrameIndex|.*ISD::(RET.*|Wrapper.*|ADRP|ADDlow|HI|ADD_LO|PTRUE|VMSET_"
      "VL))$");
  static const Regex Move(
      "^(load|store|bitcast|truncate|(any|zero|sign)_extend|(extract|insert)_.*"
      "|BUILD_VECTOR|build_pair|"
      "scalar_to_vector|splat_vector|concat_vectors|call|llvm.riscv.v[ls]e|.*"
      "ISD::(NVCAST|DUP|MOVI.*|FMV_.*|V?F?MV_.*))$");
  return Glue.match(Node) ? 0 : Move.match(Node) ? 1 : 2;
}

/// The nodes that vanished into the instruction of \p Root, which is the last.
static std::set<unsigned>
foldedInto(const DAGSnapshot &DAG, unsigned Root,
           const DenseMap<unsigned, const Selection *> &Selected) {
  std::set<unsigned> Folded{Root};
  for (unsigned Index : reverse(seq(Root + 1)))
    for (NodeUse Use : Folded.contains(Index)
                           ? ArrayRef(DAG.Nodes[Index].Operands)
                           : ArrayRef<NodeUse>())
      if (const DAGNode &Operand = DAG.Nodes[Use.Node];
          !Operand.Operands.empty() && !Selected.contains(Operand.Serial) &&
          DAG.typeOf(Use)->isSized())
        Folded.insert(Use.Node);
  return Folded;
}

static void addPatterns(const DAGSnapshot &DAG, const DAGWatch &Watch,
                        StringRef Function, PassReport &Report) {
  DenseMap<unsigned, const Selection *> Selected;
  for (const Selection &Each : Watch.Selections)
    Selected[Each.Serial] = &Each;
  for (auto [Index, Node] : enumerate(DAG.Nodes)) {
    const Selection *Made = Selected.lookup(Node.Serial);
    if (!Made || Made->Instruction.empty())
      continue;
    SuspectStep &Pattern =
        Report.Patterns.emplace_back(SuspectStep{SelectorPassName.str()});
    Pattern.Made = {.Steps = {stepOf(Node), {Made->Instruction}},
                    .After = Made->Instruction + "\n"};
    if (!Made->Made.empty())
      Pattern.Made.Stacks = {Made->Made};
    std::set<unsigned> Folded = foldedInto(DAG, Index, Selected);
    for (unsigned Part : Folded) {
      if (std::string Line = nodeLine(DAG, DAG.Nodes[Part]); !Line.empty())
        Pattern.Made.Before += Line + "\n";
      Pattern.Weight =
          std::max(Pattern.Weight, weightOf(stepOf(DAG.Nodes[Part]).Opcode));
    }
    bool HasConstant = any_of(Node.Operands, [&](NodeUse Use) {
      return DAG.Nodes[Use.Node].Opcode == ISD::Constant;
    });
    if (Folded.size() > 1 || HasConstant)
      Pattern.Without = {.Function = Function.str(),
                         .Isolated = Node.Serial,
                         .HidesConstants = Folded.size() == 1};
  }
}

void listDAGSuspects(DAGTimeline &Timeline, const Turn &Unclear,
                     PassReport &Report) {
  // Each takes two listings here, and a compile to try.
  constexpr size_t MaxSteps = 300;
  Listing Before;
  size_t Steps = 0;
  auto Look = [&](const DAGMoment &Now) {
    DAGWatch &Watch = *DAGWatch::active();
    if (Now.When == DAGMoment::EndOfPhase || Now.Number < Unclear.LastRight ||
        Now.Number > Unclear.FirstWrong || Steps > MaxSteps)
      return;
    if (Now.When == DAGMoment::BeforeStep) {
      Before = Watch.list();
      return;
    }
    ++Steps;
    Change Made =
        findChange(std::exchange(Before, {}), Watch.list(), Watch.Taking);
    if (Made.Steps.empty())
      return;
    unsigned Weight = weightOf(Made.Steps[0].Opcode);
    Report.Unchecked.push_back(
        {nameOf(Now.Phase).str(), std::move(Made), {}, Weight});
    if (Now.Phase != DAGPhase::LegalizeTypes &&
        Now.Phase != DAGPhase::LegalizeVectors)
      Report.Unchecked.back().Without = {.Function = Timeline.Name,
                                         .Undone = Now.Number - 1};
  };
  DAGWatch Watch(Timeline.Name, Timeline.Context, Look);
  Watch.Explains = true;
  Timeline.replay();
  for (const auto &[When, DAG] : Timeline.Milestones)
    if (When.Phase == DAGPhase::CombineAfterLegalize && !Unclear.WasWrong)
      addPatterns(DAG, Watch, Timeline.Name, Report);
}

} // namespace iselfuzz
