#include "oracles/inputs/Trials.h"

#include "oracles/inputs/Edges.h"
#include "oracles/inputs/EveryInput.h"
#include "oracles/inputs/InputBuilder.h"
#include "oracles/inputs/InputMemory.h"
#include "oracles/interp/Exceptions.h"
#include "oracles/interp/Hosted.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SaveAndRestore.h"

#include <map>
#include <unordered_set>

namespace iselfuzz {

void DroppedInputs::note(const RefOutcome &Outcome) {
  if (Outcome.End != RefOutcome::Kind::Inconclusive)
    return;
  ++Count;
  if (Outcome.IsUnsupported && Unsupported.empty())
    Unsupported = Outcome.Reason;
  for (const BasicBlock *Block : Outcome.Blocks)
    Blocks.try_emplace(Block, Outcome.Reason);
}

void TrialSet::add(Trial Made) {
  Inputs.push_back(std::move(Made.Input));
  Expected.push_back(std::move(Made.Reference));
}

std::vector<Trial> TrialSet::trials(size_t First, size_t Count) const {
  std::vector<Trial> Some;
  for (size_t Index = First; Index < size() && Some.size() < Count; ++Index)
    Some.push_back(trial(Index));
  return Some;
}

namespace {

/// Counts the parts of an outcome that can be compared, and those that cannot.
struct Tally {
  uint64_t Defined = 0, Lost = 0;

  /// Bytes that are as \p Before says tell nothing either way.
  void add(const RefBytes &After, ArrayRef<uint8_t> Before = {}) {
    for (auto [Index, Mask] : enumerate(After.Defined)) {
      Lost += Mask == 0;
      Defined +=
          Mask != 0 && (Before.empty() || Before[Index] != After.Bytes[Index]);
    }
  }
};

} // namespace

/// How much of what \p Made computes can be compared, from 0 to 1.
static double comparableShare(const Trial &Made) {
  const RefOutcome &Outcome = Made.Reference;
  if (Outcome.End != RefOutcome::Kind::Returned)
    return 0;
  Tally Result, Memory;
  for (const Lane &Each : Outcome.Result.Lanes) {
    bool IsLost = Each.Poison || (Each.Unspecified.isAllOnes() && !Each.IsNaN);
    ++(IsLost ? Result.Lost : Result.Defined);
  }
  for (auto [After, Before] : zip(Outcome.Buffers, Made.Input.Buffers))
    Memory.add(After, Before.Bytes);
  for (const auto &[Name, After] : Outcome.Globals)
    if (!is_contained(ExceptionNames, Name))
      Memory.add(After);

  double Sum = 0, Parts = 0;
  for (Tally Part : {Result, Memory})
    if (uint64_t Total = Part.Defined + Part.Lost) {
      Sum += static_cast<double>(Part.Defined) / Total;
      ++Parts;
    }
  return Parts == 0 ? 1 : Sum / Parts;
}

static size_t fingerprint(const CallInput &Input) {
  hash_code Hash = Input.VScale;
  for (const RefValue &Argument : Input.Arguments)
    for (const Lane &Each : Argument.Lanes)
      Hash = hash_combine(Hash, Each.Bits);
  for (const Buffer &Memory : Input.Buffers)
    Hash = hash_combine(Hash, Memory.Address, ArrayRef(Memory.Bytes));
  return Hash;
}

namespace {

/// Nothing here knows how many trials are wanted, so more only add to them.
class TrialSearch {
public:
  TrialSearch(const Function &F, const TargetSemantics &Semantics,
              uint64_t Seed, Surroundings *Outside)
      : Space(F, Semantics, Outside), Seed(Seed), AllInputs(countInputs(F)),
        Edges(findEdges(F)), EdgeRng(~Seed) {
    // Without arguments there may be just one run, so it can take its time.
    MostSteps = F.arg_empty() ? 2'000'000 : 100'000;
    Space.MaxSteps =
        F.arg_empty()
            ? MostSteps
            : std::min(MostSteps, 1'000 + 20 * Space.Hints.InstructionCount);
  }

  TrialSet find(unsigned Count) {
    if (IsHosted && Space.F.arg_empty())
      Space.MaxSteps = MostSteps = stepsForKnownInput(Space.F);
    unsigned Workloads = IsHosted ? std::min(Count / 4, 48U) : 0;
    for (unsigned Attempt = 0;
         Found.size() < Count - Workloads && isWorthGoingOn(Attempt);
         ++Attempt) {
      if (isNumbered(Attempt))
        tryNumbered(Attempt);
      else if (!isTimeForEdge(Attempt) || !tryEdge())
        attempt(Attempt);
    }
    if (IsHosted && !HasNoInputs)
      addWorkloads(Count, Workloads / 2);
    for (const BasicBlock *Block : LeadToUndefined)
      if (Found.Dropped.Blocks.lookup(Block) == "step limit")
        Found.Dropped.Blocks.erase(Block);
    if (Found.empty() && Vacuous) {
      Found.TellsNothing = Vacuous->Reference.HasGivenUp;
      Found.add(std::move(*Vacuous));
    }
    if (Found.empty() && !Failures.empty())
      Found.Reason = max_element(Failures, less_second())->first;
    return std::move(Found);
  }

private:
  struct Candidate {
    Trial Made;
    std::vector<RefValue> Drawn;
    double Share = 0;
  };

  bool isWorthGoingOn(unsigned Attempt) const {
    constexpr unsigned MaxFruitlessRuns = 128, MaxRunsWithoutReference = 10;
    if ((HasNoInputs && Attempt >= Space.Semantics.VScales.size()) ||
        Effort > (HasNoInputs ? std::max<uint64_t>(MostSteps / 5, 400'000)
                              : 400'000) +
                     1'000 * Found.size())
      return false;
    if (isNumbered(Attempt))
      return Attempt < firstNumbered(AllInputs) + AllInputs;
    // The same gap in the reference on every run: no input gets past it.
    if (Runs == RunsWithoutReference && Failures.size() == 1 &&
        Runs >= MaxRunsWithoutReference)
      return false;
    return Runs - RunsAtLastFind < MaxFruitlessRuns;
  }

  bool isNumbered(unsigned Attempt) const {
    return AllInputs != 0 && Attempt >= firstNumbered(AllInputs);
  }

  bool ranOutOfSteps(const RefOutcome &Outcome) const {
    return Outcome.End == RefOutcome::Kind::Inconclusive &&
           Outcome.Steps >= Space.MaxSteps;
  }

  /// Every other input has the least vector length. The rest have one greater
  /// length for a while, since a runner must load the code for each.
  unsigned vscaleFor(unsigned Attempt) const {
    ArrayRef<unsigned> All = Space.Semantics.VScales;
    if (All.empty())
      return 0;
    if (HasNoInputs)
      return All[Attempt];
    static constexpr size_t Greater[] = {1, 1, 2, 1, 3, 1, 1, 2, 1, 1, 4, 1};
    size_t Rank =
        Attempt % 2 ? Greater[(Seed + Attempt / 48) % std::size(Greater)] : 0;
    return All[std::min(Rank, All.size() - 1)];
  }

  /// A fresh input, repaired ever harder until most of its outcome is defined.
  void attempt(unsigned Attempt) {
    Space.VScale = vscaleFor(Attempt);
    Candidate Best = tryInput({Space.Hints, Seed, Attempt});
    HasNoInputs =
        Space.F.arg_empty() && Best.Drawn.empty() && Space.Globals.empty();
    auto IsGoodEnough = [&] { return Best.Share > BestShare.value_or(1) / 2; };
    if (!IsGoodEnough() && !HasNoInputs) {
      std::vector<RefValue> Failed = Best.Drawn;
      bool AlwaysRanOut = ranOutOfSteps(Best.Made.Reference);
      Repair Fix{Failed, LastDefined};
      for (double Strength : {0.35, 0.5, 0.75, 1.0}) {
        Fix.Strength = Strength;
        ++Fix.Number;
        Candidate Repaired = tryInput({Space.Hints, Seed, Attempt, Fix});
        AlwaysRanOut &= ranOutOfSteps(Repaired.Made.Reference);
        if (Repaired.Share > Best.Share)
          Best = std::move(Repaired);
        if (IsGoodEnough())
          break;
      }
      if (AlwaysRanOut && Found.empty())
        Space.MaxSteps = std::min(10 * Space.MaxSteps, MostSteps);
    }
    if (Best.Share > 0)
      keep(std::move(Best));
  }

  /// Short inputs skip a vectorised loop, and long random ones are undefined.
  /// Keeps \p Wanted that are neither, and any that reach a new block.
  void addWorkloads(unsigned Count, unsigned Wanted) {
    constexpr unsigned Lengths[] = {12, 40, 80, 150, 20, 300, 80, 1200};
    constexpr unsigned MaxAttempts = 160;
    constexpr uint64_t UsualSteps = 100'000;
    const uint64_t LongSteps = stepsForKnownInput(Space.F);
    // A declared global must stay where it is.
    if (Space.Globals.empty())
      Space.Reach = std::max<int64_t>(Space.Reach, 256 << 10);
    auto IsNew = [&](const BasicBlock *Block) { return isUnreached(Block); };
    auto LacksBlocks = [&] {
      return Found.empty() ||
             any_of(make_first_range(Found.Dropped.Blocks), IsNew);
    };
    Effort = 0;
    for (unsigned Attempt = 0;
         Attempt < MaxAttempts && Found.size() < Count &&
         (LacksBlocks() ? Effort < 2 * LongSteps
                        : Wanted && Effort < LongSteps / 5);
         ++Attempt) {
      Space.VScale =
          vscaleFor(Attempt / std::size(Lengths) % 2 + Attempt / 16 * 48);
      ValueSource Values(Space.Hints, Seed, Attempt,
                         {.Strength = 1,
                          .Number = 8,
                          .Length = Lengths[Attempt % std::size(Lengths)]});
      Space.MaxSteps = UsualSteps;
      Candidate Tried = explore(Values, InputBuilder::Buffers::Largest);
      const RefOutcome &Outcome = Tried.Made.Reference;
      if (ranOutOfSteps(Outcome) && any_of(Outcome.Blocks, IsNew) &&
          (Attempt >= 2 * std::size(Lengths) || Found.empty())) {
        Space.MaxSteps = LongSteps;
        Tried = explore(Values, InputBuilder::Buffers::Largest);
      }
      if (Outcome.End != RefOutcome::Kind::Returned)
        noteFailure(Outcome);
      if (Tried.Share == 0 || (!Wanted && none_of(Outcome.Blocks, IsNew)))
        continue;
      Wanted -= Wanted > 0;
      keep(std::move(Tried));
    }
  }

  Candidate run(CallInput Input) {
    ++Runs;
    RefOutcome Outcome =
        interpret(Space.F, Input, Space.Semantics,
                  {.MaxSteps = Space.MaxSteps, .Outside = Space.Outside});
    Effort += Outcome.Steps;
    Trial Made{std::move(Input), std::move(Outcome)};
    double Share = comparableShare(Made);
    return {std::move(Made), LastDefined, Share};
  }

  void tryNumbered(unsigned Attempt) {
    // One may take far longer than all before it.
    Space.MaxSteps = MostSteps;
    Candidate Next =
        run({.Arguments = numberedArguments(Space.F, Seed + Attempt),
             .VScale = vscaleFor(Attempt)});
    if (Next.Made.Reference.End != RefOutcome::Kind::Returned)
      noteFailure(Next.Made.Reference);
    else if (Next.Share > 0)
      keep(std::move(Next));
  }

  /// Edges get three inputs in four until each has had its turn, and then one.
  bool isTimeForEdge(unsigned Attempt) const {
    return Attempt > EssentialRecipes && !Edges.empty() && !Found.empty() &&
           (Attempt % 4 == 0) != (EdgesTried < Edges.size());
  }

  /// Moves an earlier input to an edge. False if that gave no new one.
  bool tryEdge() {
    constexpr unsigned EdgesPerBase = 6;
    if (EdgesTried == 0)
      for (size_t Index = Edges.size(); Index > 1; --Index)
        std::swap(Edges[Index - 1], Edges[EdgeRng.below(Index)]);
    if (EdgesTried % EdgesPerBase == 0)
      Solver.emplace(Space.F,
                     Found.Inputs[EdgesTried ? EdgeRng.below(Found.size()) : 0],
                     Space.Semantics,
                     InterpreterOptions{.MaxSteps = Space.MaxSteps,
                                        .Outside = Space.Outside});
    const Instruction *Edge = Edges[EdgesTried++ % Edges.size()];
    // On it first, since chance is least likely to get there.
    int Side = static_cast<int>((Visits[Edge]++ + 1) % 3) - 1;
    std::optional<CallInput> Moved = Solver->reach(*Edge, Side, EdgeRng);
    if (!Moved || Seen.contains(fingerprint(*Moved)))
      return false;
    Candidate Next = run(std::move(*Moved));
    if (Next.Share == 0)
      return false;
    keep(std::move(Next));
    return true;
  }

  void keep(Candidate Good) {
    BestShare = std::max(BestShare.value_or(0), Good.Share);
    if (!Seen.insert(fingerprint(Good.Made.Input)).second)
      return;
    RunsAtLastFind = Runs;
    if (IsHosted)
      Reached.insert(Good.Made.Reference.Blocks.begin(),
                     Good.Made.Reference.Blocks.end());
    // A run that takes far longer than any good one is unlikely to end.
    LongestRun = std::max(LongestRun, Good.Made.Reference.Steps);
    Space.MaxSteps = std::min(
        MostSteps, 200 + 4 * (LongestRun + Space.Hints.InstructionCount));
    LastDefined = std::move(Good.Drawn);
    Found.add(std::move(Good.Made));
  }

  Candidate explore(const ValueSource &Values, InputBuilder::Buffers Sizes) {
    InputBuilder Explorer(Space, Values, Sizes);
    Trial Made = Explorer.explore();
    Effort += Explorer.effort();
    double Share = comparableShare(Made);
    return {std::move(Made), Explorer.takeDrawn(), Share};
  }

  Candidate tryInput(const ValueSource &Values) {
    ++Runs;
    Candidate Result = explore(Values, InputBuilder::Buffers::Usual);
    const RefOutcome &Outcome = Result.Made.Reference;
    if (Result.Share == 0 && !Result.Made.Input.Buffers.empty() &&
        Outcome.End != RefOutcome::Kind::Inconclusive &&
        (LargeRunsLeft > 0 || (Found.empty() && !Vacuous))) {
      Result = explore(Values, InputBuilder::Buffers::Largest);
      LargeRunsLeft = Result.Share > 0 ? 16 : LargeRunsLeft - 1;
    }
    if (IsHosted && ranOutOfSteps(Outcome))
      followToEnd(Values, Result);
    if (Outcome.End != RefOutcome::Kind::Returned)
      noteFailure(Outcome);
    else if (Result.Share == 0 && !Vacuous)
      Vacuous = Result.Made;
    return Result;
  }

  /// A made-up length is often so large that the run would go out of bounds. If
  /// \p Unfinished is the first to enter some block, finds out whether it does:
  /// it is then no loss that the reference leaves such runs.
  void followToEnd(const ValueSource &Values, Candidate &Unfinished) {
    const RefOutcome &Outcome = Unfinished.Made.Reference;
    if (HasNoInputs || none_of(Outcome.Blocks, [&](const BasicBlock *Block) {
          return isUnreached(Block) && !Followed.contains(Block);
        }))
      return;
    Followed.insert(Outcome.Blocks.begin(), Outcome.Blocks.end());
    SaveAndRestore Longer(
        Space.MaxSteps,
        std::max(Space.MaxSteps, stepsForKnownInput(Space.F) / 5));
    SaveAndRestore Uncounted(Effort);
    Unfinished = explore(Values, InputBuilder::Buffers::Largest);
    if (Outcome.End == RefOutcome::Kind::UndefinedBehavior)
      LeadToUndefined.insert(Outcome.Blocks.begin(), Outcome.Blocks.end());
  }

  bool isUnreached(const BasicBlock *Block) const {
    return Block->getModule() == Space.F.getParent() &&
           !Reached.contains(Block);
  }

  void noteFailure(const RefOutcome &Outcome) {
    Found.Dropped.note(Outcome);
    if (!Found.empty())
      return;
    bool IsUndefined = Outcome.End == RefOutcome::Kind::UndefinedBehavior;
    RunsWithoutReference += !IsUndefined && !ranOutOfSteps(Outcome);
    ++Failures[(IsUndefined ? "undefined behaviour on every input: " : "") +
               Outcome.Reason];
  }

  InputSpace Space;
  uint64_t Seed;
  uint64_t MostSteps;
  const bool IsHosted = isHosted(*Space.F.getParent());
  /// For a hosted function: the blocks of the trials, of the runs that
  /// followToEnd took up, and of those among them that were undefined.
  SmallPtrSet<const BasicBlock *, 16> Reached, Followed, LeadToUndefined;
  /// If not 0, the inputs are so few that they are tried one after another.
  const unsigned AllInputs;

  SmallVector<const Instruction *> Edges;
  DenseMap<const Instruction *, unsigned> Visits;
  std::optional<EdgeSolver> Solver;
  Random EdgeRng;
  size_t EdgesTried = 0;

  TrialSet Found;
  std::unordered_set<size_t> Seen;
  /// Returns, but with nothing to compare. It can still show a fault or a loop.
  std::optional<Trial> Vacuous;
  std::map<std::string, unsigned> Failures;
  std::vector<RefValue> LastDefined;
  /// Some functions never do better, so the others are measured against it.
  std::optional<double> BestShare;

  uint64_t Effort = 0, LongestRun = 0;
  unsigned Runs = 0, RunsAtLastFind = 0, RunsWithoutReference = 0;
  /// Large buffers are slow, so they are dropped if they keep making no odds.
  int LargeRunsLeft = 4;
  bool HasNoInputs = false;
};

} // namespace

/// Runs a program on \p Input at each vector length, while the steps last.
static TrialSet runProgram(const Function &Main, CallInput Input,
                           const TargetSemantics &Semantics, unsigned Count,
                           Surroundings *Outside) {
  const arena::Map &Arena = arena::of(Main.getDataLayout());
  uint64_t Free = Arena.Buffers + Arena.Gap;
  for (const GlobalVariable *Global : declaredGlobals(*Main.getParent())) {
    Free = alignTo(Free, Global->getAlign().valueOrOne());
    uint64_t Size = std::clamp<uint64_t>(declaredSize(*Global), 1, 1 << 20);
    Input.Buffers.push_back(
        {Free, std::vector<uint8_t>(Size), Global->getName().str()});
    Free = alignTo(Free + Size + Arena.Gap, 16);
  }
  TrialSet Found;
  uint64_t Steps = 0;
  for (unsigned VScale :
       Semantics.VScales.empty() ? std::vector{0U} : Semantics.VScales) {
    Input.VScale = VScale;
    RefOutcome Outcome =
        interpret(Main, Input, Semantics,
                  {.MaxSteps = stepsForKnownInput(Main), .Outside = Outside});
    Steps += Outcome.Steps;
    Found.Dropped.note(Outcome);
    if (Outcome.End == RefOutcome::Kind::Returned)
      Found.add({Input, std::move(Outcome)});
    else if (Outcome.End == RefOutcome::Kind::Inconclusive)
      Found.Reason = Outcome.Reason;
    else
      Found.Reason = "undefined behaviour: " + Outcome.Reason;
    if (Found.empty() || Found.size() >= Count || Steps > MaxProgramSteps / 4)
      break;
  }
  return Found;
}

static TrialSet findProgramTrials(const Function &Main,
                                  const TargetSemantics &Semantics,
                                  unsigned Count, Surroundings *Outside) {
  TrialSet Found =
      runProgram(Main, programInput(Main), Semantics, Count, Outside);
  // A short run may only have said how the program is used.
  constexpr uint64_t ShortRun = 5'000;
  if (all_of(Main.args(), std::mem_fn(&Value::use_empty)) ||
      (Found.empty() ? Found.Dropped.Count != 0
                     : Found.Expected[0].Steps > ShortRun))
    return Found;
  for (unsigned Arguments = 1; Arguments <= 3 && Found.size() < Count;
       ++Arguments)
    for (Trial &Each : runProgram(Main, programInput(Main, Arguments),
                                  Semantics, Count - Found.size(), Outside)
                           .trials())
      Found.add(std::move(Each));
  return Found;
}

TrialSet findTrials(const Function &F, const TargetSemantics &Semantics,
                    unsigned Count, uint64_t Seed, Surroundings *Outside) {
  if (isProgramEntry(F))
    return findProgramTrials(F, Semantics, Count, Outside);
  for (const Argument &Parameter : F.args())
    if (!isInputType(Parameter.getType()) ||
        (Semantics.VScales.empty() && Parameter.getType()->isScalableTy())) {
      std::string Reason = "no inputs can be made of type ";
      raw_string_ostream(Reason) << *Parameter.getType();
      return {.Reason = Reason, .Dropped = DroppedInputs()};
    }
  return TrialSearch(F, Semantics, Seed, Outside).find(Count);
}

} // namespace iselfuzz
