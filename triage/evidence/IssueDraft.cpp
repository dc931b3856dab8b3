#include "triage/evidence/Documents.h"

#include "support/Escape.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

static std::string commandLine(const Facts &Known) {
  return shellCommand(Known.Failing.llcCommand(Known.File));
}

static std::string version(const Toolchain &Tools) {
  return Tools.Version +
         (Tools.Revision.empty() ? "" : " at " + Tools.Revision);
}

/// Completes a sentence that starts with the other selector's name.
static std::string otherOutcome(const Facts &Known) {
  if (!Known.Other)
    return "was not tried";
  const Judgement &Other = *Known.Other;
  if (Other.miscompile())
    return formatv("is wrong{0}: it gives {1}, not {2}",
                   Known.isMiscompile() ? " too" : "",
                   Other.miscompile()->Actual, Other.miscompile()->Expected);
  if (Other.failure())
    return formatv("fails ({0}): {1}", nameOf(Other.verdict()), Other.reason());
  if (!Other.hasCode())
    return "was not tried: " + Other.reason();
  if (!Other.Executed)
    return "compiles it; that code was not run";
  return Known.isMiscompile() ? "gives the expected result"
                              : "compiles it, and that code runs right";
}

/// A label and its text, for those that have one.
using Rows = std::vector<std::pair<StringRef, std::string>>;

static std::string formatRows(const Rows &All) {
  std::string Text;
  for (const auto &[Label, Value] : All)
    if (!Value.empty())
      Text += formatv("{0,-10} {1}\n", Label.str() + ":", printableLine(Value));
  return Text;
}

static Rows outcomeRows(const Judgement &Seen) {
  Rows All{{"message", Seen.reason()}};
  if (const Miscompile *Wrong = Seen.miscompile())
    All = {{"input", Wrong->Input},
           {"expected", Wrong->Expected},
           {"actual", Wrong->Actual}};
  All.insert(All.end(),
             {{"pass", Seen.blame().Pass}, {"culprit", Seen.culprit()}});
  return All;
}

std::string summary(const Facts &Known) {
  return formatRows({{"signature", Known.Found.Name.str()},
                     {"command", commandLine(Known)},
                     {"function", Known.Failing.Function}}) +
         formatRows(outcomeRows(Known.Failing.Seen)) +
         formatRows({{"other", selectorTitle(Known.otherSelector()).str() +
                                   " " + otherOutcome(Known)},
                     {"llvm", version(Known.Tools)}});
}

/// Code spans need no escapes, which the tracker's title field would show.
static std::string title(const Facts &Known) {
  constexpr size_t MaxCause = 180;
  static constexpr StringLiteral Leads[] = {"Miscompile", "Crash", "Hang",
                                            "Bad machine code", "Failure"};
  const Judgement &Seen = Known.Failing.Seen;
  std::string Cause = Known.Found.Name.withoutVariant().tail();
  if (Known.isMiscompile())
    Cause = (Seen.culprit().empty() ? Seen.Shape : Seen.culprit()) +
            (Seen.blame().Pass.empty() ? "" : " in " + Seen.blame().Pass);
  return formatv("[{0}][{1}] {2}: {3}", Known.Backend,
                 selectorTitle(Known.Failing.Which),
                 Leads[static_cast<int>(Seen.verdict())],
                 markdownCode(Cause.substr(0, MaxCause)));
}

/// A paragraph and its block, or nothing if \p Body is empty. The block is cut
/// so that a few of them fit in a GitHub issue.
static std::string section(const Twine &Lead, StringRef Body,
                           StringRef Language = "") {
  constexpr size_t MaxBytes = 6000;
  if (Body.trim().empty())
    return "";
  std::string Shown = Body.ltrim('\n').str();
  if (Shown.size() > MaxBytes)
    Shown = Body.take_front(MaxBytes).rsplit('\n').first.str() + "\n...";
  return ("\n" + Lead + "\n\n" + markdownBlock(Shown, Language)).str();
}

static std::string codeOf(StringRef Assembly) {
  SmallVector<StringRef> Lines = tellingLines(Assembly);
  erase_if(Lines, [](StringRef Line) {
    return Line.empty() || Line.ltrim().starts_with(".cfi_");
  });
  return join(Lines, "\n");
}

static std::string tellMiscompile(const Facts &Known) {
  const FailingCase &Failing = Known.Failing;
  std::string Text = section(
      "A call of " + markdownCode("@" + Failing.Function) +
          (Failing.Target.isExecuted()
               ? " goes wrong when it is run. The expected result comes from "
                 "an interpreter that follows the LangRef:"
               : " goes wrong. The code was not run: both results come from "
                 "an interpreter, before and after the pass:"),
      formatRows(outcomeRows(Failing.Seen)));
  if (Known.Fault) {
    std::string Pass = markdownCode(Known.Fault->Blamed.Pass);
    Text += section("Before " + Pass + ":", Known.Fault->Before);
    Text += section("After " + Pass +
                        (Known.Fault->IsConcrete
                             ? ", where it is first wrong:"
                             : ", where it is first poison or undefined:"),
                    Known.Fault->After);
  }
  return Text + section("The code:", codeOf(Known.Assembly), "asm");
}

static std::string tellFailure(const Judgement &Seen,
                               const CompileFailure &Failure) {
  constexpr size_t MaxFrames = 12;
  std::string Text = section("It fails so:", formatRows(outcomeRows(Seen)));
  if (Seen.verdict() == Verdict::Verifier)
    Text += section("The verifier's report:", Failure.Log);
  else if (Seen.verdict() != Verdict::SelectionFailure)
    Text += section(
        "The stack, innermost first:",
        join(ArrayRef(Failure.Blamed.Frames).take_front(MaxFrames), "\n"));
  return Text + section("How it comes about:", Failure.Explanation);
}

std::string issueDraft(const Facts &Known) {
  const FailingCase &Failing = Known.Failing;
  std::string Text = "# " + title(Known) + "\n\n";
  Text += formatv("With LLVM {0}, {1} for this {2}:\n\n",
                  markdownCode(version(Known.Tools)),
                  markdownText(StringRef(Known.claim()).split(':').first),
                  markdownCode(Known.File));
  Text += markdownBlock(StringRef(Failing.Case.Text).ltrim('\n'),
                        Failing.Case.Kind == CaseKind::IR ? "llvm" : "yaml");
  Text += "\n" + markdownBlock(commandLine(Known), "sh");
  Text += Failing.Seen.failure()
              ? tellFailure(Failing.Seen, *Failing.Seen.failure())
              : tellMiscompile(Known);

  Text += formatv("\n{0}{1} {2}.\n", selectorTitle(Known.otherSelector()),
                  Failing.Case.Kind == CaseKind::MIR
                      ? ", given the same function as IR,"
                      : "",
                  markdownText(otherOutcome(Known)));
  Text += section("Its code:", codeOf(Known.OtherAssembly), "asm");
  if (Known.Found.Types.size() > 1)
    Text += "\nThe same was seen with these types: " +
            join(map_range(Known.Found.Types, markdownCode), ", ") + ".\n";
  return Text + "\nFound by iselfuzz.\n";
}

} // namespace iselfuzz
