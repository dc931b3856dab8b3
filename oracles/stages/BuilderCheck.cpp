#include "oracles/stages/BuilderCheck.h"

#include "oracles/stages/Stage.h"
#include "target/explain/ChangeWatch.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/ScopedPrinter.h"

#include <deque>
#include <set>

namespace iselfuzz {

namespace {

/// The values that a run has given, in order.
struct ValueLog {
  DenseMap<const Value *, BuiltValue> Names;
  std::vector<std::pair<BuiltValue, RefValue>> Entries;

  void record(StageJudge &Judge, const Function &F) {
    auto Note = [&](const Value &Name, const RefValue &Got) {
      if (auto Known = Names.find(&Name); Known != Names.end())
        Entries.emplace_back(Known->second, Got);
    };
    Judge.run(F, 0, {.OnValue = Note});
  }
};

} // namespace

static bool differs(const RefValue &Right, const RefValue &Seen) {
  RefOutcome Expected{.Result = Right}, Actual{.Result = Seen};
  // The interpreter soon loses track of the few bits that it knows of a NaN.
  return findConcreteDifference(Expected, Actual) ||
         (none_of(
              Right.Lanes,
              [](const Lane &Each) { return Each.IsNaN && !Each.isExact(); }) &&
          findLostDefinition(Expected, Expected, Actual));
}

/// In the order in which they were computed.
static SmallVector<BuiltValue> differences(const ValueLog &Source,
                                           const ValueLog &Built) {
  std::map<BuiltValue, std::vector<const RefValue *>> Right;
  for (const auto &[Name, Got] : Source.Entries)
    Right[Name].push_back(&Got);
  std::map<unsigned, size_t> Seen;
  SmallVector<BuiltValue> Wrong;
  for (const auto &[Name, Got] : Built.Entries) {
    ArrayRef Allowed(Right[{Name.Role, Name.Place}]);
    // A result is computed as often on both sides, and read at other times.
    if (Name.Role == BuiltValue::Result && !Name.IsImport)
      Allowed = Allowed.drop_front(std::min(Seen[Name.Place]++, Allowed.size()))
                    .take_front();
    if (!Allowed.empty() && all_of(Allowed, [&](const RefValue *Each) {
          return differs(*Each, Got);
        }))
      Wrong.push_back(Name);
  }
  return Wrong;
}

/// Whether the builder may give \p I any value that is zero when it is, as it
/// does for `memcmp` and `bcmp`.
static bool isOnlyTestedForZero(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  StringRef Name = Call ? Call->getCalledOperand()->getName() : "";
  return (Name == "memcmp" || Name == "bcmp") &&
         isOnlyUsedInZeroEqualityComparison(Call);
}

/// A result may be made of a part of its operand, before that is whole.
static BuiltValue firstCause(ArrayRef<BuiltValue> Wrong, const Function &F) {
  auto ValueOf = [&](BuiltValue Name) -> const Value * {
    if (Name.Role == BuiltValue::Argument)
      return F.getArg(Name.Place);
    return &*std::next(inst_begin(F), Name.Place);
  };
  if (const auto *First = dyn_cast<Instruction>(ValueOf(Wrong[0]));
      First && !Wrong[0].IsImport)
    for (BuiltValue Other : Wrong)
      if ((Other.IsImport || Other.Role == BuiltValue::Argument) &&
          is_contained(First->operand_values(), ValueOf(Other)))
        return Other;
  return Wrong[0];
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

static Change moving(StringRef Step, const Value &Moved) {
  return {.Steps = {{Step.str(), "", {llvm::to_string(*Moved.getType())}}},
          .Before = StringRef(llvm::to_string(Moved)).ltrim().str() + "\n"};
}

static Change describe(BuiltValue Wrong, const Function &F,
                       ArrayRef<DAGSnapshot> DAGs, const DAGWatch &Watch) {
  Change Made;
  if (Wrong.Role == BuiltValue::Argument) {
    Made = moving(Wrong.IsImport ? CrossingStep : PassingStep,
                  *F.getArg(Wrong.Place));
  } else if (const Instruction *I = &*std::next(inst_begin(F), Wrong.Place);
             Wrong.IsImport) {
    Made = moving(CrossingStep, *I);
  } else {
    // A struct has no node of its own.
    unsigned Place = Wrong.Place;
    if (isa<ExtractValueInst>(I) && isa<CallInst>(I->getOperand(0)))
      for (const Value *Whole = I->getOperand(0); Place && I != Whole;)
        I = &*std::next(inst_begin(F), --Place);
    ListedOperation Listed = describeInstruction(*I);
    Listed.Step.Action.clear();
    Made = {.Steps = {Listed.Step},
            .Before = Listed.Text + "\n",
            .Stacks = Watch.Building.lookup(Place)};
  }
  for (const DAGSnapshot &DAG : DAGs)
    if (auto Root = DAG.Built.find(Wrong);
        Root != DAG.Built.end() && Made.After.empty()) {
      if (Wrong.Role == BuiltValue::Result && !Wrong.IsImport)
        Made.Steps.push_back({DAG.Nodes[Root->second.Node].Name});
      Made.After = nodesOf(DAG, Root->second.Node);
    }
  return Made;
}

Change findMisbuilt(DAGTimeline &Timeline, StageJudge &Judge,
                    const PassFault &Fault) {
  std::vector<DAGSnapshot> DAGs;
  auto Take = [&](const DAGMoment &Now) {
    if (Now.Phase == DAGPhase::Build)
      DAGs.push_back(DAGWatch::active()->snapshot());
  };
  DAGWatch Watch(Timeline.Name, Timeline.Context, Take);
  Watch.Explains = Watch.NotesValues = true;
  Timeline.replay();

  const auto &Input = Timeline.Question.Trials[Fault.Trial].Input;
  const Function &F = *Timeline.IR->getFunction(Timeline.Name);
  ValueToValueMapTy Copies;
  std::unique_ptr<Module> Runnable = runnableCopy(*Timeline.IR, Copies);
  ValueLog Source;
  // The interpreter may lose track of a value that does no harm.
  SetVector<const Instruction *> Live = liveInstructions(F);
  for (auto [Place, I] : enumerate(instructions(F)))
    if (Live.contains(&I) && Copies.lookup(&I) && !isOnlyTestedForZero(I))
      Source.Names[Copies.lookup(&I)] = {BuiltValue::Result, unsigned(Place)};
  Source.record(Judge, *Runnable->getFunction(Timeline.Question.Name));
  bool IsEntry = Timeline.Name == Timeline.Question.Name;
  for (auto [Parameter, Given] : zip(F.args(), Input.Arguments))
    if (IsEntry && !Parameter.hasPassPointeeByValueCopyAttr())
      Source.Entries.push_back(
          {{BuiltValue::Argument, Parameter.getArgNo()}, Given});

  for (Filler Fill : {Filler::Noise, Filler::Ones, Filler::Zeros}) {
    ValueLog Built;
    LiftResult Result = Timeline.lift(
        to_vector_of<const DAGSnapshot *>(make_pointer_range(DAGs)),
        /*Settled=*/1, {Side::Compiled, Fill, true}, Input.VScale,
        [&](BuiltValue Name, Value *V) { Built.Names[V] = Name; });
    if (!Result.Lifted)
      return {};
    Built.record(Judge, *Result.Lifted);
    if (SmallVector<BuiltValue> Wrong = differences(Source, Built);
        !Wrong.empty())
      return describe(firstCause(Wrong, F), F, DAGs, Watch);
  }
  // Without branches, only the return is left to make a result wrong.
  if (!IsEntry || Fault.What.Shows != Symptom::WrongResult || F.size() != 1)
    return {};
  const Instruction *Return = F.front().getTerminator();
  return Return->getNumOperands() ? moving(PassingStep, *Return->getOperand(0))
                                  : Change();
}

} // namespace iselfuzz
