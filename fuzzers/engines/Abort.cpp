#include "fuzzers/engines/Abort.h"

#include "support/Escape.h"
#include "triage/reduce/Reduce.h"
#include "triage/signature/Variant.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cstdlib>

namespace iselfuzz {

/// A listed signature has the shape of a reduced case, and an engine has no
/// time to reduce. So a case counts as listed if it has the operations of the
/// entries for its cause, and does not fail so without them.
static bool owesFailureToKnownShape(const FailingCase &Failing,
                                    const KnownFailures &Known,
                                    Judge &TheJudge) {
  SmallVector<StringRef> Present = to_vector(split(Failing.Seen.Shape, ' '));
  auto IsPresent = [&](StringRef Word) { return is_contained(Present, Word); };
  SmallVector<StringRef> Suspects;
  for (const KnownFailures::Entry &Listed : Known.entries())
    for (const Signature &Glob : Listed.Globs)
      if (Glob.Shape && fits(causeOf(Failing), Glob.causeAlone()) &&
          all_of(split(*Glob.Shape, ' '), IsPresent))
        append_range(Suspects, split(*Glob.Shape, ' '));
  if (Suspects.empty())
    return false;
  std::optional<FailingCase> Rest =
      withoutOperations(Failing, Suspects, TheJudge);
  return !Rest || Rest->Seen.verdict() != Failing.Seen.verdict();
}

static bool isTolerated(const FailingCase &Failing, const EnginePlan &Plan,
                        Judge &TheJudge) {
  return !is_contained(Plan.AbortOn, Failing.Seen.verdict()) ||
         Plan.Known.match(bugName(Failing)) ||
         (dependsOnShape(Failing.Seen) &&
          owesFailureToKnownShape(Failing, Plan.Known, TheJudge));
}

static void describe(const FailingCase &Failing) {
  auto Print = [](StringRef Label, StringRef Text) {
    if (!Text.empty())
      errs() << formatv("  {0,-10} {1}\n", Label, printableLine(Text));
  };
  const Judgement &Seen = Failing.Seen;
  errs() << "iselfuzz: " << printableLine(signatureOf(Failing).str()) << '\n';
  Print("flags",
        formatv("--target={0} -O{1} --selector={2}", Failing.Target.label(),
                Failing.OptLevel, nameOf(Failing.Which))
            .str());
  Print("reason", Seen.reason());
  if (Seen.miscompile()) {
    Print("args", Seen.miscompile()->Input);
    Print("expected", Seen.miscompile()->Expected);
    Print("actual", Seen.miscompile()->Actual);
  }
  Print("llc", shellCommand(Failing.llcCommand(
                   ("input" + Failing.Case.extension()).str())));

  // ClusterFuzz groups findings by a line of this form and the two frames after
  // it. The worker's frames come first, so that they count before ours.
  errs() << "ASSERTION FAILED: " << printableLine(causeOf(Failing).str())
         << '\n';
  // Where a time limit struck is chance.
  if (Seen.verdict() == Verdict::Crash)
    for (auto [Depth, Frame] : enumerate(Seen.blame().Frames))
      errs() << formatv("    #{0} 0x0 in {1}\n", Depth, printableLine(Frame));
}

/// A frame of its own tells a miscompile by the stack alone.
[[noreturn, gnu::noinline]] static void
abortOnMiscompile(const FailingCase &Failing) {
  describe(Failing);
  errs() << "The compiled code does not do what the program says.\n";
  std::abort();
}

[[noreturn, gnu::noinline]] static void
abortOnFailedCompile(const FailingCase &Failing) {
  describe(Failing);
  errs() << "The compile failed in a worker process.\n";
  std::abort();
}

Error abortIfNew(FailingCase Suspect, const EnginePlan &Plan, Judge &TheJudge) {
  if (isTolerated(Suspect, Plan, TheJudge))
    return Error::success();
  // In a fresh process, as when the artifact is run again.
  TheJudge.Host.retire();
  Expected<Judgement> Confirmed =
      Suspect.retry(TheJudge, CompileMode::Thorough);
  if (!Confirmed)
    return Confirmed.takeError();
  Suspect.Seen = std::move(*Confirmed);
  if (isTolerated(Suspect, Plan, TheJudge))
    return Error::success();
  if (Suspect.Seen.verdict() == Verdict::Miscompile)
    abortOnMiscompile(Suspect);
  abortOnFailedCompile(Suspect);
}

} // namespace iselfuzz
