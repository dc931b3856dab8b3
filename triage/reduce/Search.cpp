#include "triage/reduce/Search.h"

#include "support/Interrupt.h"
#include "target/ops/Operation.h"
#include "triage/compare/Baseline.h"
#include "triage/signature/Cause.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"

namespace iselfuzz {

static bool hasCauseOf(const FailingCase &Earlier, const Judgement &Later) {
  return causeOf(Later, Earlier.Target, Earlier.Which) == causeOf(Earlier);
}

static bool keepsBlame(const FailingCase &Earlier, const Judgement &Later) {
  const Blame &Old = Earlier.Seen.blame(), &New = Later.blame();
  // New parameters must not bring in a bug in the passing of parameters.
  if (Old.IsConvention || New.IsConvention)
    return Old.IsConvention == New.IsConvention;
  if (Old.isPinned())
    return hasCauseOf(Earlier, Later);
  if (Old.Basis == Grounds::Comparison)
    return Old.Pass == New.Pass;
  // A fault that lay beyond all that was compared cannot move into it.
  bool WasClean = !Old.Pass.empty() && Earlier.Seen.UnknownOpcode.empty();
  return !WasClean || New.Basis != Grounds::Comparison ||
         Old.Pass == New.Pass || Old.Pass == IRPassesName;
}

bool keepsCause(const FailingCase &Earlier, const Judgement &Later) {
  // MIR without a shape has no meaning, such as a G_FADD of s8.
  if (Later.verdict() != Earlier.Seen.verdict() ||
      (Later.Shape.empty() && !Earlier.Seen.Shape.empty()))
    return false;
  if (Later.verdict() == Verdict::Miscompile)
    return keepsBlame(Earlier, Later);
  return hasCauseOf(Earlier, Later);
}

static uint64_t fingerprint(const FailingCase &Failing, unsigned Inputs) {
  const Miscompile *Difference = Failing.Seen.miscompile();
  // A DenseSet keeps the highest values for itself.
  return xxh3_64bits(formatv("{0} {1} {2} {3}\n{4}", Inputs, Failing.OptLevel,
                             Failing.Target.machineKey(),
                             Difference ? Difference->Input : "",
                             Failing.Case.Text)
                         .str()) >>
         1;
}

bool Search::isCutShort() const {
  return interrupted() || childrenAbandoned() ||
         Clock::now() >= Options.Deadline;
}

bool Search::mustStop() const {
  unsigned MaxTimeOuts = Options.UseLlvmReduce ? 48 : 12;
  return TimeOuts >= MaxTimeOuts || isCutShort();
}

std::optional<FailingCase> Search::judge(const FailingCase &Candidate,
                                         unsigned Inputs, CompileMode Mode) {
  if (Options.IsInteresting)
    return Options.IsInteresting(Candidate) ? std::optional(Candidate)
                                            : std::nullopt;
  InputPlan Plan{.Count = 0, .Strict = false};
  if (Candidate.Seen.miscompile()) {
    Plan.Count = Inputs;
    Plan.Given = Candidate.Seen.miscompile()->Input;
  }
  auto Tested = expectedToOptional(TheJudge.prepare(
      Candidate.Case, Candidate.Function, Candidate.Target, Plan));
  if (!Tested || (Plan.Given && (*Tested)->trials().empty()))
    return std::nullopt;
  SaveAndRestore Blaming(TheJudge.WantsBlame, !PresumesBlame);
  std::optional<Judgement> Seen = expectedToOptional(
      TheJudge.judge(**Tested, Candidate.Which, Candidate.OptLevel, Mode));
  if (!Seen)
    return std::nullopt;
  TimeOuts += isTimeOut(*Seen);
  if (PresumesBlame && Seen->miscompile() && Seen->Executed &&
      Seen->blame().IsConvention == best().Seen.blame().IsConvention) {
    Seen->miscompile()->Blamed = best().Seen.blame();
    Seen->UnknownOpcode = best().Seen.UnknownOpcode;
  }
  if (!keepsCause(best(), *Seen) || childrenAbandoned() ||
      (StaysDefined && !(*Tested)->hasDefinedInput()))
    return std::nullopt;
  FailingCase Judged =
      recordJudgement(**Tested, Candidate.Function, Candidate.Which,
                      Candidate.OptLevel, std::move(*Seen));
  Judged.Before = best().Before;
  // Or else it could give way to an old bug that looks the same. But where the
  // baseline gave no code, that may only have hidden an old bug.
  if (best().isRegression() && isClean(best().Before->Result) &&
      (errorToBool(tryOnBaseline(Judged, TheJudge, Mode)) ||
       Judged.Before->Result != best().Before->Result || childrenAbandoned()))
    return std::nullopt;
  return Judged;
}

Error Search::start() {
  const FailingCase &Given = best();
  if (Given.Seen.miscompile()) {
    if (Error Failure = TheJudge.checkCanRun(Given.Target))
      return Failure;
  } else {
    auto Tested = TheJudge.prepare(Given.Case, Given.Function, Given.Target,
                                   {.Count = 0});
    if (!Tested)
      return Tested.takeError();
    StaysDefined = (*Tested)->hasDefinedInput();
  }
  for (CompileMode Mode : {CompileMode::Quick, CompileMode::Thorough})
    if (std::optional<FailingCase> Judged = judge(Given, FreshInputs, Mode)) {
      StepMode = Mode;
      // A stored input may have ceased to fit, or to fail.
      if (Judged->Seen.Executed > 1 ||
          Judged->Seen.restsOnOpenBits() != Given.Seen.restsOnOpenBits())
        Steps.push_back(std::move(*Judged));
      return Error::success();
    }
  return createStringError("the case no longer fails with " +
                           causeOf(Given).str());
}

std::optional<FailingCase> Search::test(const FailingCase &Candidate,
                                        unsigned Inputs) {
  std::optional<FailingCase> Judged = judge(Candidate, Inputs, StepMode);
  // Or else it could end on a case whose final code is right by luck.
  if (Judged && Judged->Seen.restsOnOpenBits() &&
      !best().Seen.restsOnOpenBits())
    return std::nullopt;
  return Judged;
}

bool Search::attempt(const FailingCase &Candidate, unsigned Inputs) {
  // Edits that only reorder a case would never run out of new ones.
  constexpr unsigned MaxDetours = 300;
  bool IsDetour = Candidate.Case.Text != best().Case.Text &&
                  Candidate.Case.Text.size() >= LeastSize;
  if (IsDetour && Detours >= MaxDetours)
    return false;
  if (!best().Seen.miscompile())
    Inputs = 0;
  Tried.insert(fingerprint(best(), Inputs));
  if (!Tried.insert(fingerprint(Candidate, Inputs)).second)
    return false;
  std::optional<FailingCase> Judged = test(Candidate, Inputs);
  if (!Judged || fingerprint(*Judged, 0) == fingerprint(best(), 0))
    return false;
  Detours += IsDetour;
  if (Candidate.Case.Text.size() < LeastSize) {
    LeastSize = Candidate.Case.Text.size();
    Detours = 0;
  }
  adopt(std::move(*Judged));
  return true;
}

void Search::adopt(FailingCase Judged) {
  Steps.push_back(std::move(Judged));
  if (Options.OnProgress && !PresumesBlame)
    Options.OnProgress(best());
}

bool Search::retreatUntilSound(size_t Sure, CompileMode Mode) {
  size_t Reached = Steps.size();
  for (size_t Back = 1; Steps.size() > Sure; Back *= 2) {
    if (std::optional<FailingCase> Judged = judge(best(), 0, Mode)) {
      Steps.back() = std::move(*Judged);
      break;
    }
    Steps.resize(Steps.size() - std::min(Back, Steps.size() - Sure));
  }
  if (Steps.size() == Reached)
    return true;
  Tried.clear();
  LeastSize = SIZE_MAX;
  return false;
}

void Search::blameOnceAfter(function_ref<void()> Attempts) {
  if (HasStrayed || Options.IsInteresting || !best().Seen.miscompile() ||
      !best().Seen.Executed)
    return Attempts();
  size_t Before = Steps.size();
  {
    SaveAndRestore Presuming(PresumesBlame, true);
    Attempts();
  }
  HasStrayed = !retreatUntilSound(Before, StepMode);
  if (Options.OnProgress && Steps.size() > Before)
    Options.OnProgress(best());
  if (HasStrayed)
    Attempts();
}

bool Search::confirm() {
  bool Holds = retreatUntilSound(Confirmed, CompileMode::Thorough);
  Confirmed = Steps.size();
  if (!Holds)
    StepMode = CompileMode::Thorough;
  return Holds;
}

} // namespace iselfuzz
