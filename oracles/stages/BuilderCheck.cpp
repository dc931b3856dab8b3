#include "oracles/stages/BuilderCheck.h"

#include "oracles/stages/Stage.h"
#include "target/explain/ChangeWatch.h"

#include "llvm/IR/InstIterator.h"

#include <deque>
#include <set>

namespace iselfuzz {

namespace {

/// The values that instructions got, in order, by the instructions' places.
struct ValueLog {
  DenseMap<const Value *, unsigned> Places;
  std::vector<std::pair<unsigned, RefValue>> Entries;

  void record(StageJudge &Judge, const Function &F) {
    auto Note = [&](const Value &Name, const RefValue &Got) {
      if (auto Place = Places.find(&Name); Place != Places.end())
        Entries.emplace_back(Place->second, Got);
    };
    Judge.run(F, 0, {.OnValue = Note});
  }
};

} // namespace

static bool differs(const RefValue &Right, const RefValue &Seen) {
  RefOutcome Expected{.Result = Right}, Actual{.Result = Seen};
  return findConcreteDifference(Expected, Actual) ||
         any_of(zip(Right.Lanes, Seen.Lanes), [](auto Both) {
           return std::get<0>(Both).isExact() && std::get<1>(Both).Poison;
         });
}

static std::optional<unsigned> firstDifference(const ValueLog &Source,
                                               const ValueLog &Built) {
  std::map<unsigned, std::deque<const RefValue *>> Waiting;
  for (const auto &[Place, Got] : Built.Entries)
    Waiting[Place].push_back(&Got);
  for (const auto &[Place, Right] : Source.Entries) {
    std::deque<const RefValue *> &Own = Waiting[Place];
    if (Own.empty())
      continue;
    if (differs(Right, *Own.front()))
      return Place;
    Own.pop_front();
  }
  return std::nullopt;
}

/// The nodes that \p Root has beside those of other instructions.
static std::string nodesOf(const DAGSnapshot &DAG, unsigned Root) {
  std::set<unsigned> Own{Root};
  for (unsigned Index : reverse(seq(Root + 1)))
    for (NodeUse Use : Own.contains(Index) ? ArrayRef(DAG.Nodes[Index].Operands)
                                           : ArrayRef<NodeUse>())
      if (none_of(DAG.Built,
                  [&](const auto &Other) {
                    return Other.second.Node == Use.Node;
                  }) &&
          !DAG.typeOf(Use)->isLabelTy())
        Own.insert(Use.Node);
  std::string Text;
  for (unsigned Index : Own)
    if (std::string Line = nodeLine(DAG, DAG.Nodes[Index]); !Line.empty())
      Text += Line + "\n";
  return Text;
}

Change findMisbuilt(DAGTimeline &Timeline, StageJudge &Judge, unsigned VScale) {
  std::vector<DAGSnapshot> DAGs;
  auto Take = [&](const DAGMoment &Now) {
    if (Now.Phase == DAGPhase::Build)
      DAGs.push_back(DAGWatch::active()->snapshot());
  };
  DAGWatch Watch(Timeline.Name, Timeline.Context, Take);
  Watch.Explains = Watch.NotesValues = true;
  Timeline.replay();

  ValueLog Source;
  const Function &F = *Timeline.IR->getFunction(Timeline.Name);
  for (const Instruction &I : instructions(F))
    Source.Places.try_emplace(&I, Source.Places.size());
  Source.record(Judge, *Timeline.IR->getFunction(Timeline.Question.Name));
  for (Filler Fill : {Filler::Noise, Filler::Ones, Filler::Zeros}) {
    ValueLog Built;
    LiftResult Result = Timeline.lift(
        to_vector_of<const DAGSnapshot *>(make_pointer_range(DAGs)),
        {Side::Compiled, Fill, true}, VScale,
        [&](unsigned Place, Value *V) { Built.Places[V] = Place; });
    if (!Result.Lifted)
      break;
    Built.record(Judge, *Result.Lifted);
    std::optional<unsigned> Place = firstDifference(Source, Built);
    if (!Place)
      continue;
    const Instruction *Wrong = &*std::next(inst_begin(F), *Place);
    // A struct has no node of its own.
    if (isa<ExtractValueInst>(Wrong) && isa<CallInst>(Wrong->getOperand(0)))
      Wrong = cast<Instruction>(Wrong->getOperand(0));
    ListedOperation Listed = describeInstruction(*Wrong);
    Change Made{.Steps = {Listed.Step},
                .Before = Listed.Text + "\n",
                .Stacks = Watch.Building[Source.Places.lookup(Wrong)]};
    for (const DAGSnapshot &DAG : DAGs)
      if (auto Root = DAG.Built.find(*Place); Root != DAG.Built.end()) {
        Made.Steps.push_back({DAG.Nodes[Root->second.Node].Name});
        Made.After = nodesOf(DAG, Root->second.Node);
      }
    return Made;
  }
  return {};
}

} // namespace iselfuzz
