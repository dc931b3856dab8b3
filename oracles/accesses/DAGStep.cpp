#include "oracles/accesses/DAGStep.h"

#include "target/explain/dag/DAGWatch.h"

#include "llvm/ADT/StringSwitch.h"

namespace iselfuzz {

/// What an access adds to a sum that the fault named by \p Step makes grow.
static int64_t weightOf(const AccessKind &Access, const BlamedStep &Step) {
  auto [Flag, Direction] = StringRef(Step.Opcode).split('-');
  if (!(Flag == "atomic" ? Access.IsAtomic : Access.IsVolatile) ||
      (Direction == "load") == Access.Writes)
    return 0;
  auto Bytes = static_cast<int64_t>(Access.Size);
  return StringSwitch<int64_t>(Step.Action)
      .Case("Repeated", Bytes)
      .Case("Dropped", -Bytes)
      .Case("Narrowed", -Bytes)
      .Case("Split", 1)
      .Case("Merged", -1)
      .Case("Weakened", -static_cast<int64_t>(Access.Ordering))
      .Default(0);
}

static int64_t weightOf(const DAGSnapshot &DAG, const BlamedStep &Step) {
  int64_t Sum = 0;
  for (const DAGNode &Node : DAG.Nodes)
    if (const auto &Access = Node.Access)
      Sum += weightOf(
          {.Writes = Access->Writes,
           .IsVolatile = Access->IsVolatile,
           .IsAtomic = Access->Ordering != AtomicOrdering::NotAtomic,
           .Size = divideCeil(
               Access->Ty->getPrimitiveSizeInBits().getKnownMinValue(), 8),
           .Ordering = Access->Ordering},
          Step);
  return Sum;
}

void findDAGStep(AccessFault &Fault, const AccessGraph &Given,
                 StringRef Function, WatchedCompile Compile) {
  Blame &Blamed = Fault.Wrong.Blamed;
  const BlamedStep &Step = Blamed.Steps.front();
  LLVMContext Context;
  auto Replay = [&](bool Explains, DAGWatch::Viewer View) {
    DAGWatch Watch(Function, Context, View);
    Watch.Explains = Explains;
    consumeError(Compile([](StringRef, MachineFunction &) { return false; }, {})
                     .takeError());
  };

  // A step may leave the old access for the next one to remove. So the sum must
  // stay above what it was until the phase ends. Earlier phases may split what
  // is not legal, so the last such step counts.
  int64_t Built = 0, AtStart = 0;
  std::optional<DAGMoment> Rise, Guilty;
  Replay(/*Explains=*/false, [&](const DAGMoment &Now) {
    if (Now.When == DAGMoment::BeforeStep)
      return;
    int64_t Sum = weightOf(DAGWatch::active()->snapshot(), Step);
    if (Now.Phase == DAGPhase::Build)
      Built += Sum;
    else if (Sum <= AtStart)
      Rise.reset();
    else if (!Rise)
      Rise = Now;
    if (Now.When != DAGMoment::EndOfPhase)
      return;
    AtStart = Sum;
    if (Rise)
      Guilty = std::exchange(Rise, std::nullopt);
  });

  if (!Guilty) {
    for (const AccessBlock &Block : Given.Blocks)
      for (const AccessNode &Node : Block.Nodes)
        Built -= weightOf(Node, Step);
    if (Built > 0)
      Blamed.Pass = BuilderPassName;
    return;
  }
  Blamed.Pass = nameOf(Guilty->Phase);
  Listing Before;
  Replay(/*Explains=*/true, [&](const DAGMoment &Now) {
    DAGWatch &Watch = *DAGWatch::active();
    if (Now.Number + 1 == Guilty->Number)
      Before = Watch.list();
    else if (Now.Number == Guilty->Number)
      Fault.Made = findChange(Before, Watch.list(), Watch.Taking);
  });
}

} // namespace iselfuzz
