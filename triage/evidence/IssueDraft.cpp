#include "triage/evidence/Documents.h"

#include "support/Escape.h"
#include "triage/title/Title.h"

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
  if (const Miscompile *Wrong = Seen.miscompile())
    return {{"input", Wrong->Input},
            {"expected", Wrong->Expected},
            {"actual", Wrong->Actual},
            {"note", Wrong->caveat().str()}};
  return {{"message", Seen.reason()}};
}

static Rows blameRows(const Judgement &Seen) {
  return {{"pass", Seen.blame().Pass}, {"culprit", Seen.culprit()}};
}

/// How the blame was established, as a clause.
static StringRef describeGrounds(Grounds Basis) {
  switch (Basis) {
  case Grounds::None:
    return "";
  case Grounds::Elimination:
    return "this is a guess, since no check or experiment singles out a step";
  case Grounds::Experiment:
    return "without this step, the code runs right";
  case Grounds::Comparison:
    return "the function is right before this step, and wrong after it";
  }
  llvm_unreachable("unknown grounds");
}

/// A row whose further lines are indented to match.
static std::string formatBlock(StringRef Label, StringRef Body) {
  std::string Text, Lead = Label.str() + ":";
  for (StringRef Line : split(Body, '\n'))
    if (!Line.trim().empty())
      Text += formatv("{0,-10} {1}\n", std::exchange(Lead, ""),
                      printableLine(Line.trim()));
  return Text;
}

std::string summary(const Facts &Known) {
  const Judgement &Seen = Known.Failing.Seen;
  const Blame &Blamed = Seen.blame();
  return formatRows({{"title", titleOf(Known.Failing).str()},
                     {"signature", Known.Found.Name.str()},
                     {"command", commandLine(Known)},
                     {"function", Known.Failing.Function}}) +
         formatRows(outcomeRows(Seen)) +
         formatBlock("garbage",
                     Seen.miscompile() ? Seen.miscompile()->Garbage : "") +
         formatRows(blameRows(Seen)) +
         formatBlock("made by", Blamed.Steps.empty() ? Blamed.Maker : "") +
         formatBlock("before", Blamed.Before) +
         formatBlock("after", Blamed.After) +
         formatRows(
             {{"grounds", describeGrounds(Blamed.Basis).str()},
              {"avoid by", Blamed.Workaround},
              {"other", selectorTitle(Known.otherSelector()).str() + " " +
                            otherOutcome(Known)},
              {"baseline",
               Known.Failing.Before ? Known.Failing.Before->describe() : ""},
              {"see also", join(Known.Upstream, " ")},
              {"llvm", version(Known.Tools)}});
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

/// How the expected and the actual result came to be known.
static StringRef describeMethod(const Facts &Known) {
  if (Known.wasRun())
    return "goes wrong when it is run. The expected result comes from an "
           "interpreter that follows the LangRef:";
  if (Known.Fault)
    return "goes wrong. The code was not run: both results come from an "
           "interpreter, before and after the pass:";
  return "goes wrong. This was not seen by running the code, but by comparing "
         "what the backend makes of the function with what the LangRef "
         "requires:";
}

static std::string tellBlame(const Judgement &Seen) {
  const Blame &Blamed = Seen.blame();
  SmallVector<std::string> Sentences;
  if (Blamed.IsConvention)
    Sentences.emplace_back("The selectors pass its values differently.");
  if (!Blamed.Pass.empty()) {
    // Without grounds, only what comes before the pass is known to be right.
    bool IsSure = Blamed.Basis != Grounds::None || !Blamed.Steps.empty();
    Sentences.push_back("It goes wrong in " + markdownCode(Blamed.Pass) +
                        (IsSure ? "." : " or later."));
  }
  if (!Blamed.Steps.empty())
    Sentences.push_back("The step at fault is " +
                        markdownCode(printSteps(Blamed.Steps)) + ".");
  if (!Blamed.Maker.empty())
    Sentences.push_back("It is taken by " + markdownCode(Blamed.Maker) + ".");
  if (Blamed.Basis != Grounds::None)
    Sentences.push_back("The evidence: " + describeGrounds(Blamed.Basis).str() +
                        ".");
  return Sentences.empty() ? "" : "\n" + join(Sentences, " ") + "\n";
}

/// Both sides of the step, or failing that of the whole pass.
static std::string showStep(const Facts &Known) {
  const Blame &Blamed = Known.Failing.Seen.blame();
  if (!Blamed.Before.empty() || !Blamed.After.empty() || !Known.Fault)
    return section("Before the step:", Blamed.Before) +
           section("After it:", Blamed.After);
  std::string Pass = markdownCode(Known.Fault->Blamed.Pass);
  return section("Before " + Pass + ":", Known.Fault->Before) +
         section("After " + Pass +
                     (Known.Fault->IsConcrete
                          ? ", where it is first wrong:"
                          : ", where it is first poison or undefined:"),
                 Known.Fault->After);
}

static std::string tellMiscompile(const Facts &Known) {
  const Judgement &Seen = Known.Failing.Seen;
  std::string Text =
      section("A call of " + markdownCode("@" + Known.Failing.Function) + " " +
                  describeMethod(Known),
              formatRows(outcomeRows(Seen)));
  Text += section("It takes garbage in bits beside an argument, which a caller "
                  "need not clear:",
                  Seen.miscompile()->Garbage);
  Text += tellBlame(Seen) + showStep(Known);
  if (!Seen.blame().Workaround.empty())
    Text += "\nWith " + markdownCode(Seen.blame().Workaround) +
            ", llc gets this case right.\n";
  return Text + section("The code:", codeOf(Known.Assembly), "asm");
}

static std::string tellFailure(const Judgement &Seen,
                               const CompileFailure &Failure) {
  constexpr size_t MaxFrames = 12;
  std::string Text = section("It fails so:", formatRows(outcomeRows(Seen)) +
                                                 formatRows(blameRows(Seen)));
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
  std::string Text = "# " + titleOf(Failing).markdown() + "\n\n";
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
  if (Failing.isRegression())
    Text +=
        "\nThis is a regression: " + markdownText(Failing.Before->describe()) +
        ".\n";
  if (Known.Found.Types.size() > 1)
    Text += "\nThe same was seen with these types: " +
            join(map_range(Known.Found.Types, markdownCode), ", ") + ".\n";
  if (!Known.Upstream.empty())
    Text +=
        "\nThis is likely the bug of " + join(Known.Upstream, " or ") +
        ", whose case fails in the same way. That has not been confirmed.\n";
  return Text + "\nFound by iselfuzz.\n";
}

} // namespace iselfuzz
