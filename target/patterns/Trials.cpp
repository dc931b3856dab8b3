#include "target/patterns/Trials.h"

#include "support/Copies.h"
#include "target/compile/Pipeline.h"
#include "target/explain/dag/MatchWatch.h"

#include "llvm/CodeGen/SelectionDAGISel.h"
#include "llvm/IR/Constants.h"

namespace iselfuzz {

static constexpr double TrialSeconds = 0.2, JobSeconds = 60;

namespace {
struct Trials {
  TargetSpec Target;
  std::vector<std::string> Modules;
};
} // namespace

static std::optional<Coverage> select(StringRef Text, const TargetSpec &Target,
                                      Probing Probes) {
  auto Result = expectedToOptional(compileInProcess(
      {CaseKind::IR, Text.str()},
      {Target, 2, Selector::DAG, CompileMode::Quick, false, Probes},
      [](StringRef, MachineFunction &) { return false; }));
  if (!Result || Result->Failure)
    return std::nullopt;
  return std::move(Result->Reached);
}

/// So that the copies find the pipeline made.
static void warmUp(const TargetSpec &Target) {
  select("define void @f() { ret void }", Target, Probing::Selection);
}

static Expected<std::vector<std::optional<Coverage>>>
tryInWorker(const std::pair<Trials, FeatureKind> &Request) {
  const auto &[Asked, Kind] = Request;
  warmUp(Asked.Target);
  auto Try = [&](size_t Index) {
    auto Reached =
        select(Asked.Modules[Index], Asked.Target, Probing::Selection);
    if (Reached)
      erase_if(*Reached, [&](Feature Each) { return kindOf(Each) != Kind; });
    return Reached;
  };
  std::vector<std::optional<Coverage>> Fired;
  for (auto &Answer : askCopies(Asked.Modules.size(), Try, TrialSeconds))
    Fired.push_back(Answer.value_or(std::nullopt));
  return Fired;
}
static const Job TryJob("try-modules", tryInWorker);

Expected<std::vector<std::optional<Coverage>>>
tryModules(ArrayRef<std::string> Modules, FeatureKind Kind,
           const TargetSpec &Target, Worker &Host) {
  return Host.run(TryJob, {{Target, Modules}, Kind}, JobSeconds);
}

static std::optional<ProbeSlot> slotOf(const SDNode *Node) {
  const auto *Access = dyn_cast<MemSDNode>(Node);
  const auto *Address = dyn_cast_or_null<ConstantExpr>(
      Access ? Access->getMemOperand()->getValue() : nullptr);
  const auto *Number =
      Address ? dyn_cast<ConstantInt>(Address->getOperand(0)) : nullptr;
  if (!Number || !Access->isVolatile())
    return std::nullopt;
  unsigned Index = Number->getZExtValue() / 16 - 1;
  return ProbeSlot{Index / (ProbeSlot::Result + 1),
                   Index % (ProbeSlot::Result + 1)};
}

static bool isChain(SDValue Value) {
  return Value.getValueType() == MVT::Other && Value->getNumOperands();
}

namespace {
/// Sorts the nodes of a DAG by the probe that they come from.
class ProbeReader {
public:
  void read(SelectionDAG &DAG);

  std::vector<Lowering> Probes;

private:
  /// A null \p Node becomes an open one.
  uint16_t copy(SDNode *Node, unsigned Probe);

  DenseMap<std::pair<SDNode *, unsigned>, uint16_t> Copied;
};
} // namespace

static TreeNode describe(SDNode *Node) {
  TreeNode Seen{.What = TreeNode::Operation, .Opcode = Node->getOpcode()};
  auto Hold = [&](TreeNode::Kind What, int64_t Value = 0) {
    Seen.What = What;
    Seen.Value = Value;
  };
  if (EVT Type = Node->getValueType(0); Type.isSimple())
    Seen.Type = Type.getSimpleVT().SimpleTy;
  if (std::optional<ProbeSlot> Slot = slotOf(Node))
    Hold(TreeNode::Parameter, Slot->Slot);
  else if (const auto *Number = dyn_cast<ConstantSDNode>(Node))
    Hold(TreeNode::Integer, Number->getAPIntValue().trySExtValue().value_or(0));
  else if (const auto *Condition = dyn_cast<CondCodeSDNode>(Node))
    Hold(TreeNode::CondCode, Condition->get());
  else if (const auto *Type = dyn_cast<VTSDNode>(Node))
    Hold(TreeNode::TypeOperand,
         Type->getVT().isSimple() ? Type->getVT().getSimpleVT().SimpleTy : 0);
  else if (ISD::isConstantSplatVectorAllOnes(Node))
    Hold(TreeNode::AllOnes);
  else if (ISD::isConstantSplatVectorAllZeros(Node))
    Hold(TreeNode::AllZeros);
  return Seen;
}

uint16_t ProbeReader::copy(SDNode *Node, unsigned Probe) {
  if (Probes.size() <= Probe)
    Probes.resize(Probe + 1);
  DAGTree &Nodes = Probes[Probe].Nodes;
  // An operation that is expanded this far teaches nothing.
  constexpr size_t MaxNodes = 100;
  if (Nodes.size() >= MaxNodes)
    Node = nullptr;
  auto [Known, IsNew] = Copied.try_emplace({Node, Probe}, Nodes.size());
  uint16_t Index = Known->second;
  if (IsNew && Nodes.emplace_back(Node ? describe(Node) : TreeNode()).What ==
                   TreeNode::Operation)
    for (SDValue Operand : Node->op_values()) {
      uint16_t Place =
          copy(isChain(Operand) ? nullptr : Operand.getNode(), Probe);
      Nodes[Index].Operands.push_back(Place);
    }
  return Index;
}

void ProbeReader::read(SelectionDAG &DAG) {
  Copied.clear();
  DenseMap<const SDNode *, unsigned> Owners;
  // Selection has put operands before their users.
  for (SDNode &Node : DAG.allnodes()) {
    std::optional<ProbeSlot> Slot = slotOf(&Node);
    if (Slot && Slot->Slot != ProbeSlot::Result) {
      Owners[&Node] = Slot->Probe;
    } else if (Slot && Node.getNumOperands() > 1) {
      uint16_t Result = copy(Node.getOperand(1).getNode(), Slot->Probe);
      Probes[Slot->Probe].Result = Result;
    } else {
      for (SDValue Operand : Node.op_values())
        if (!isChain(Operand) && Owners.contains(Operand.getNode())) {
          unsigned Probe = Owners.lookup(Operand.getNode());
          Owners[&Node] = Probe;
          copy(&Node, Probe);
          break;
        }
    }
  }
}

/// Leaves nothing to select, since much of it could not be.
static void abandon(SelectionDAG &DAG) {
  DAG.ReplaceAllUsesOfValueWith(DAG.getRoot(), DAG.getEntryNode());
  DAG.RemoveDeadNodes();
}

static Expected<std::vector<std::optional<std::vector<Lowering>>>>
lowerInWorker(const Trials &Asked) {
  warmUp(Asked.Target);
  auto Lower = [&](size_t Index) {
    ProbeReader Reader;
    // It sees each block once, since an IR pass may have made several.
    MatchWatch Watch([&](const MatchAttempt &Attempt, function_ref<void()>) {
      SelectionDAG &DAG = *Attempt.Selector->CurDAG;
      if (DAG.getRoot() == DAG.getEntryNode())
        return;
      Reader.read(DAG);
      abandon(DAG);
    });
    select(Asked.Modules[Index], Asked.Target, Probing::None);
    return std::move(Reader.Probes);
  };
  return askCopies(Asked.Modules.size(), Lower, TrialSeconds);
}
static const Job LowerJob("lower-probes", lowerInWorker);

Expected<std::vector<std::optional<std::vector<Lowering>>>>
lowerProbes(ArrayRef<std::string> Modules, const TargetSpec &Target,
            Worker &Host) {
  return Host.run(LowerJob, {Target, Modules}, JobSeconds);
}

} // namespace iselfuzz
