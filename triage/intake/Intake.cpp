#include "triage/intake/Intake.h"

#include "oracles/judge/Shape.h"
#include "support/Interrupt.h"
#include "support/Random.h"
#include "triage/compare/Baseline.h"
#include "triage/evidence/Evidence.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"

namespace iselfuzz {

static SmallVector<StringRef> wordsOf(StringRef Shape) {
  return to_vector(split(Shape, ' '));
}

/// Whether \p Failing is a few operations on few bits. Those compile in
/// milliseconds or never, so a long wait tells no more than a short one.
static bool isSlight(const FailingCase &Failing, Judge &TheJudge) {
  constexpr uint64_t MostInstructions = 6, MostBits = 512;
  auto Tested = expectedToOptional(
      TheJudge.prepare(Failing.Case, Failing.Function, Failing.Target));
  const Function *F = Tested ? (*Tested)->Reference : nullptr;
  auto IsNarrow = [&](const Value *Each) {
    Type *Ty = Each->getType();
    return !Ty->isSized() ||
           F->getDataLayout().getTypeSizeInBits(Ty).getKnownMinValue() <=
               MostBits;
  };
  return F && countInstructions(Failing.Case) <= MostInstructions &&
         all_of(instructions(*F), [&](const Instruction &I) {
           return !isa<MemIntrinsic>(I) && IsNarrow(&I) &&
                  all_of(I.operand_values(), IsNarrow);
         });
}

Intake::Rarities Intake::countOperations(const FailingCase &Failing,
                                         Judge &TheJudge) {
  auto Tested = expectedToOptional(
      TheJudge.prepare(Failing.Case, Failing.Function, Failing.Target));
  if (!Tested || !(*Tested)->Reference)
    return {};
  std::string Cause = causeOf(Failing).str();
  Rarities Least;
  std::lock_guard Guard(Lock);
  for (const TypedOperation &Each :
       typedOperationsOf(*(*Tested)->Reference->getParent())) {
    uint64_t Count = ++CountsByCause[Cause][Each];
    uint64_t &Rarest = Least.try_emplace(Each.Name, Count).first->second;
    Rarest = std::min(Rarest, Count);
  }
  return Least;
}

/// A case that holds the operations of a known finding is most likely that
/// finding again. One compile without them tells whether something else is
/// wrong too. Returns what to examine, or counts the case and returns nothing.
std::optional<FailingCase> Intake::beyondKnownCauses(const FailingCase &Failing,
                                                     const Rarities &Counts,
                                                     uint64_t Hash,
                                                     Judge &TheJudge) {
  SmallVector<StringRef> Suspects;
  std::vector<Ledger::Summary> Likely = Known.withCause(causeOf(Failing));
  erase_if(Likely, [&](const Ledger::Summary &Other) {
    return onlyMoves(Other.Shape) ||
           Other.IsRegression != Failing.isRegression() ||
           !all_of(wordsOf(Other.Shape), [&](StringRef Word) {
             return Failing.Seen.Operations.contains(Word.str());
           });
  });
  if (Likely.empty())
    return Failing;
  const Ledger::Summary &Commonest = *max_element(
      Likely, [](const auto &A, const auto &B) { return A.Count < B.Count; });

  for (const Ledger::Summary &Other : Likely)
    append_range(Suspects, wordsOf(Other.Shape));

  // A new bug may need the same operations, so a shrinking share is examined
  // whole. It starts anew for each type that they are seen on, or a frequent
  // bug would hide its variants. A rerun examines no others.
  constexpr double ExaminedPerDoubling = 2;
  double Share = ExaminedPerDoubling / Commonest.Count;
  for (StringRef Operation : Suspects)
    if (uint64_t Count = Counts.lookup(Operation))
      Share = std::max(Share, 1.0 / Count);
  if (Random(Hash).chance(Share))
    return Failing;

  std::optional<FailingCase> Rest =
      withoutOperations(Failing, Suspects, TheJudge);
  if (Rest && Rest->Seen.verdict() == Failing.Seen.verdict()) {
    // What is left may be an old bug, which must not stand for a regression.
    if (errorToBool(tryOnBaseline(*Rest, TheJudge, CompileMode::Quick)) ||
        Rest->isRegression() != Failing.isRegression())
      return Failing;
    return Rest;
  }
  // That the code was not run without them shows nothing about wrong code.
  if (!Rest || (Failing.Seen.verdict() == Verdict::Miscompile &&
                !isClean(Rest->Seen.verdict())))
    return Failing;
  Known.count(Commonest.Name, Failing, /*Certain=*/false);
  return std::nullopt;
}

/// Our own passes take a fraction of llvm-reduce's time, and mostly leave it
/// nothing to do. It gets the cases that are still large and not yet known.
Expected<Reduction> Intake::shrinkProgram(const FailingCase &Failing,
                                          Judge &TheJudge) {
  // There are hundreds of selection failures, and each names its instruction.
  unsigned SmallEnough =
      Failing.Seen.verdict() == Verdict::SelectionFailure ? 8 : 4;
  // One case must not take a review's few minutes. A later run can finish it.
  constexpr double SecondsForOldBug = 2, SecondsForRegression = 30;
  bool IsBrief = TheJudge.Baseline && Deadline != Clock::time_point::max();
  Clock::time_point End =
      IsBrief ? std::min(Deadline, secondsFromNow(Failing.isRegression()
                                                      ? SecondsForRegression
                                                      : SecondsForOldBug))
              : Deadline;
  // Where each step is slow, llvm-reduce's many would cost a timed run dearly.
  constexpr double SlowSeconds = 3;
  Clock::time_point Begun = Clock::now();
  Expected<Reduction> Done =
      reduce(Failing, TheJudge, {.Deadline = End, .UseLlvmReduce = false});
  bool IsSlow = isTimeOut(Failing.Seen) ||
                (ForShapes && secondsSince(Begun) > SlowSeconds);
  if (!Done || !Done->Complete || (IsBrief && !Failing.isRegression()) ||
      IsSlow || countInstructions(Done->Best.Case) <= SmallEnough ||
      (dependsOnShape(Failing.Seen) && Known.find(bugName(Done->Best))))
    return Done;
  Expected<Reduction> Further =
      reduce(FailingCase(Done->Best), TheJudge, {.Deadline = End});
  if (Further && !Further->Complete && IsBrief)
    return Done;
  return Further;
}

/// Whether it is a regression is settled by what it reduces to.
Expected<Reduction> Intake::shrink(const FailingCase &Failing,
                                   Judge &TheJudge) {
  Expected<Reduction> Done = shrinkProgram(Failing, TheJudge);
  if (!Done || !Done->Complete || !Failing.isRegression())
    return Done;
  FailingCase Least = Done->Best;
  if (Error Failure = confirmOnBaseline(Least, TheJudge))
    return Failure;
  if (!childrenAbandoned())
    Done->Best = std::move(Least);
  return Done;
}

/// Reduces \p New if it is a regression, or if that is what it takes to know
/// its signature.
void Intake::settleSignature(Finding &New, Judge &TheJudge) {
  // A case that fails only now and then stays as it is.
  std::optional<Reduction> Done;
  if (dependsOnShape(New.Original.Seen) || New.isRegression())
    Done = expectedToOptional(shrink(New.Original, TheJudge));
  if (Done && Done->Complete) {
    New.Reduced = Done->Best;
    // Under this name, the next such case is known without being reduced.
    Signature Plain = plainSignatureOf(Done->Best);
    Plain.Variant = Plain.Shape ? variantOf(Done->Best) : "";
    if (!Plain.describesProgram() || bugName(Done->Best).describesProgram())
      New.Aliases.insert(Plain);
  } else if (Done && !childrenAbandoned()) {
    New.Original = std::move(Done->Best);
  }
  New.nameAfterCase();
}

/// Judges \p Failing again in full, and says whether it still fails.
static Expected<bool> confirm(FailingCase &Failing, Judge &TheJudge) {
  if (Error Failure = Failing.retry(TheJudge, CompileMode::Thorough)
                          .moveInto(Failing.Seen)) {
    // A backend may die while it reads MIR that it read well a moment ago.
    if (Error Other =
            handleErrors(std::move(Failure), [](const WorkerDeath &) {}))
      return Other;
    return false;
  }
  if (Failing.Seen.InFallback)
    Failing.Which = Selector::DAG;
  if (!isFinding(Failing.Seen.verdict()) || childrenAbandoned())
    return false;
  if (Error Failure = confirmOnBaseline(Failing, TheJudge))
    return Failure;
  return !childrenAbandoned();
}

/// Gives \p New its signature, unless it proves to be no finding.
Expected<bool> Intake::examine(Finding &New, Judge &TheJudge) {
  Expected<bool> Stands = confirm(New.Original, TheJudge);
  if (Stands && *Stands)
    settleSignature(New, TheJudge);
  return Stands;
}

/// The same, but the full time limit is waited for once, and only if what the
/// case reduces to under a short one is new and could be merely slow.
Expected<bool> Intake::examineTimeOut(Finding &New, Judge &TheJudge) {
  constexpr double ToRuleOutSlowness = 3, ToReduce = 0.4;
  {
    SaveAndRestore Limit(TheJudge.Compile.TimeLimitFactor, {ToRuleOutSlowness});
    Expected<bool> Stands = confirm(New.Original, TheJudge);
    if (!Stands || !*Stands)
      return Stands;
    if (isTimeOut(New.Original.Seen))
      TheJudge.Compile.TimeLimitFactor = ToReduce;
    settleSignature(New, TheJudge);
  }
  std::optional<Ledger::Summary> Same = Known.find(New.Name);
  if (!isTimeOut(New.Original.Seen) || (Same && !Same->Fixed))
    return true;
  FailingCase Best = New.best();
  Expected<bool> Stands = [&] {
    SaveAndRestore Limit(TheJudge.Compile.TimeLimitFactor);
    if (isSlight(Best, TheJudge))
      TheJudge.Compile.TimeLimitFactor = ToRuleOutSlowness;
    return confirm(Best, TheJudge);
  }();
  if (!Stands || (*Stands && isTimeOut(Best.Seen)))
    return Stands;
  // What it reduced to was merely slow.
  New = {.Original = std::move(New.Original), .Generator = New.Generator};
  return examine(New, TheJudge);
}

Error Intake::document(Expected<std::optional<Finding>> Stored,
                       Judge &TheJudge) {
  if (!Stored)
    return Stored.takeError();
  if (!*Stored || childrenAbandoned())
    return Error::success();
  return writeEvidence(**Stored, Known.Folder.pathOf(**Stored), TheJudge);
}

/// Whether the name of \p Failing can be trusted before reduction. A shape
/// leaves out operations, and a larger case may fail for one of those.
static bool isTelling(const FailingCase &Failing) {
  return !dependsOnShape(Failing.Seen) || countInstructions(Failing.Case) <= 2;
}

/// An old bug and a regression may have one signature. The regression then gets
/// a variant of its own, so that it is neither counted nor silenced as the old.
Signature Intake::nameBesideOldBugs(Signature Name, const FailingCase &Failing,
                                    Judge &TheJudge) {
  std::optional<Ledger::Summary> Namesake =
      TheJudge.Baseline ? Known.find(Name) : std::nullopt;
  if (!Namesake || Namesake->Fixed)
    return Name;
  if (!Namesake->IsCompared) {
    FailingCase Stored = Known.caseOf(Name);
    bool Fails = expectedToOptional(confirm(Stored, TheJudge)).value_or(false);
    // A case that has ceased to fail is no regression, whatever it was.
    BaselineResult Before = Fails ? *Stored.Before : *Failing.Before;
    Before.IsRegression &= Fails;
    if (!childrenAbandoned())
      Known.setCompared(Name, Before);
    Namesake->IsRegression = Before.IsRegression;
  }
  if (!Failing.isRegression() || Namesake->IsRegression)
    return Name;
  Name.Variant += Name.Variant.empty() ? "regression" : " regression";
  return nameBesideOldBugs(std::move(Name), Failing, TheJudge);
}

bool Intake::countIfKnown(Signature Name, const FailingCase &Sighted,
                          Judge &TheJudge) {
  Name = nameBesideOldBugs(std::move(Name), Sighted, TheJudge);
  std::optional<Ledger::Summary> Found = Known.find(Name);
  if (!Found || Found->Fixed)
    return false;
  Known.count(Name, Sighted, /*Certain=*/true);
  return true;
}

static bool isRationed(const FailingCase &Failing) {
  return dependsOnShape(Failing.Seen) && !Failing.Seen.miscompile() &&
         !Failing.isRegression();
}

/// The first of each cause is examined whatever the time, so none goes unseen.
bool Intake::isPassedOver(const FailingCase &Failing) {
  Signature Cause = causeOf(Failing);
  bool MayBeSlow = false;
  {
    std::lock_guard Guard(Lock);
    if (!isRationed(Failing) || !ForShapes || ForShapes->isLeft(Start))
      return false;
    MayBeSlow = SlowCauses.contains(Cause.str());
  }
  std::vector<Ledger::Summary> Same = Known.withCause(Cause);
  erase_if(Same, std::mem_fn(&Ledger::Summary::IsRegression));
  if (!Same.empty())
    Known.count(std::ranges::max(Same, {}, &Ledger::Summary::Count).Name,
                Failing, /*Certain=*/false);
  return MayBeSlow || !Same.empty();
}

static uint64_t hashOf(const FailingCase &Failing) {
  return xxh3_64bits(bugName(Failing).str() + Failing.Case.Text);
}

Error Intake::admit(const FailingCase &Failing, StringRef Generator,
                    Judge &TheJudge) {
  Rarities Counts = dependsOnShape(Failing.Seen)
                        ? countOperations(Failing, TheJudge)
                        : Rarities();
  if (isTelling(Failing) && countIfKnown(bugName(Failing), Failing, TheJudge))
    return Error::success();
  if (auto Before = Earlier.find(utohexstr(hashOf(Failing)));
      Before != Earlier.end() &&
      countIfKnown(Before->second, Failing, TheJudge))
    return Error::success();
  if (isPassedOver(Failing))
    return Error::success();
  Clock::time_point Begun = Clock::now();
  Error Failure = examineAndStore(Failing, Counts, Generator, TheJudge);
  std::lock_guard Guard(Lock);
  if (ForShapes && isRationed(Failing))
    ForShapes->SecondsSpent += secondsSince(Begun);
  return Failure;
}

Error Intake::examineAndStore(const FailingCase &Failing,
                              const Rarities &Counts, StringRef Generator,
                              Judge &TheJudge) {
  bool ByShape = dependsOnShape(Failing.Seen);
  Signature FirstName = bugName(Failing);
  uint64_t Hash = hashOf(Failing);
  std::optional<FailingCase> Suspect =
      ByShape ? beyondKnownCauses(Failing, Counts, Hash, TheJudge) : Failing;
  if (!Suspect || (isTelling(*Suspect) &&
                   countIfKnown(bugName(*Suspect), *Suspect, TheJudge)))
    return Error::success();
  Finding New{.Original = std::move(*Suspect), .Generator = Generator.str()};
  Expected<bool> Stands = isTimeOut(New.Original.Seen)
                              ? examineTimeOut(New, TheJudge)
                              : examine(New, TheJudge);
  if (Stands && !*Stands && isTimeOut(Failing.Seen)) {
    std::lock_guard Guard(Lock);
    SlowCauses.insert(causeOf(Failing).str());
  }
  if (!Stands || !*Stands)
    return Stands.takeError();
  New.Name = nameBesideOldBugs(New.Name, New.best(), TheJudge);
  // The full verifier may have caught the same bug sooner than the quick one.
  if (!ByShape && Failing.Seen.verdict() == Verdict::Verifier)
    New.Aliases.insert(FirstName);
  if (ByShape || New.Name != FirstName) {
    // It only spares work, and must not grow with a run's length.
    constexpr size_t MaxExamined = 20'000;
    std::lock_guard Guard(Lock);
    if (Examined.size() < MaxExamined)
      Examined[utohexstr(Hash)] = New.Name;
  }
  return document(Known.add(std::move(New)), TheJudge);
}

Error Intake::blameStored(Judge &TheJudge) {
  while (TheJudge.Compile.Tools.isLinked() && Clock::now() < Deadline &&
         !interrupted()) {
    std::optional<Finding> Next = Known.takeUnblamed();
    if (!Next)
      break;
    FailingCase Blamed = Next->best();
    Blamed.inquire(TheJudge);
    if (Blamed.Seen.blame().Basis == Grounds::None ||
        bugName(Blamed).describesProgram() || childrenAbandoned())
      continue;
    if (Error Failure =
            document(Known.setBlamed(Next->Id, std::move(Blamed)), TheJudge))
      return Failure;
  }
  return Error::success();
}

Expected<bool> Intake::reduceNext(Judge &TheJudge, Verdict Mildest) {
  std::optional<Finding> Next = Known.takeUnreduced(Mildest);
  if (!Next)
    return false;
  // A stored case may no longer fail, or no longer be readable.
  if (std::optional<Reduction> Good =
          expectedToOptional(shrink(Next->Original, TheJudge));
      Good && Good->Complete && !childrenAbandoned())
    if (Error Failure = document(
            Known.setReduced(Next->Id, std::move(Good->Best)), TheJudge))
      return Failure;
  return true;
}

Intake::Verdicts Intake::examined() const {
  std::lock_guard Guard(Lock);
  return Examined;
}

} // namespace iselfuzz
