#include "target/compile/RunLines.h"

#include "support/Breakdown.h"
#include "target/compile/LiteralSed.h"
#include "target/compile/LlcCall.h"
#include "target/compile/OptionCheck.h"
#include "target/compile/SelectorSupport.h"
#include "target/ir/IRLimits.h"
#include "target/profile/Backend.h"
#include "target/profile/LlcOptions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Target/TargetMachine.h"

namespace iselfuzz {

/// With the limit on a file, these bound the time and the memory for one.
static constexpr size_t MaxLlcCalls = 256, MaxSedScriptBytes = 1024,
                        MaxEditedBytes = 16 * limits::FileBytes;

StringRef Tolerance::excuseFor(const CompileFailure &Failure) const {
  if (Selection && Failure.What == CompileFailure::Kind::Selection)
    return "the RUN line does not need this selector to succeed";
  if (Verifier && Failure.What == CompileFailure::Kind::Verifier)
    return "the RUN line switches the verifier off";
  return "";
}

static Expected<bool> askForDefault(const TargetSpec &Target) {
  return createTargetMachine(Target, CodeGenOptLevel::None)
             ->Options.EnableGlobalISel != 0;
}
/// Whether the backend takes GlobalISel at -O0 by itself, with a fallback.
static const Job PrefersGlobalISel("prefers-global-isel", askForDefault);

/// Sets the selector that llc takes for \p Call with the rest of \p Config.
static Error chooseSelector(const LlcCall &Call, CaseKind Kind,
                            Configuration &Config, Worker &Host) {
  bool IsDefault = false;
  if (Config.OptLevel == 0)
    if (Error Failure =
            Host.run(PrefersGlobalISel, Config.Target, /*CpuSeconds=*/10)
                .moveInto(IsDefault))
      return Failure;
  if (Kind == CaseKind::MIR ||
      (Call.FastISel != true && Call.GlobalISel.value_or(IsDefault))) {
    Config.Which = Selector::GlobalISel;
    Config.Tolerates.Selection |= Call.FallsBack.value_or(IsDefault);
  } else if (Call.FastISel.value_or(Config.OptLevel == 0)) {
    Expected<std::string> Lack =
        whyNoSelector(Config.Target, Selector::Fast, Host);
    if (!Lack)
      return Lack.takeError();
    Config.Which = Lack->empty() ? Selector::Fast : Selector::DAG;
  }
  return Error::success();
}

static TargetOverrides withOverrides(TargetOverrides Flags,
                                     const TargetOverrides &Given) {
  if (Given.TripleName)
    Flags.TripleName = Given.TripleName;
  if (Given.TripleName || !Given.Arch.empty())
    Flags.Arch = Given.Arch;
  if (Given.CPU)
    Flags.CPU = Given.CPU;
  if (Given.Features)
    Flags.Features = Flags.Features.value_or("") + "," + *Given.Features;
  append_range(Flags.LlcOptions, Given.LlcOptions);
  return Flags;
}

/// Why no call of llc selects instructions for \p Text, or "".
static StringRef whyNothingToSelect(CaseKind Kind, StringRef Text) {
  bool IsMIR = Kind == CaseKind::MIR;
  for (StringRef Line : split(Text, '\n')) {
    Line = Line.take_until([](char C) { return C == ';' || C == '#'; });
    if (Line.contains(IsMIR ? " G_" : "define"))
      return "";
  }
  return IsMIR ? "the MIR has no generic instruction"
               : "the file defines no function";
}

namespace {
/// Gathers the configurations of one file. Its errors are reasons to pass a
/// line over, unless there was a breakdown.
struct RunLineReader {
  Error addLine(const RunLine &Line, bool ExpectsFailure);
  Error addCall(const LlcCall &Call, unsigned Line);
  Expected<TargetSpec> targetOf(const LlcCall &Call) const;
  Expected<std::optional<std::string>> textOf(const LlcCall &Call) const;
  void keep(Configuration New);

  CaseKind Kind;
  StringRef Text, FileTriple;
  const RunLineOverrides &Given;
  const Toolchain &Tools;
  Worker &Host;
  std::vector<Configuration> Found = {};
  size_t Calls = 0, EditedBytes = 0;
};
} // namespace

Expected<TargetSpec> RunLineReader::targetOf(const LlcCall &Call) const {
  TargetOverrides Flags = withOverrides(Call.Flags, Given.Target);
  if (Flags.TripleName.value_or("").empty())
    Flags.TripleName =
        FileTriple.empty() ? std::nullopt : std::optional(FileTriple.str());
  Expected<TargetSpec> Target = chooseTarget("", Flags);
  if (Target)
    if (Error Refusal = checkLlcOptions(Tools, *Target, Host))
      return Refusal;
  return Target;
}

Expected<std::optional<std::string>>
RunLineReader::textOf(const LlcCall &Call) const {
  if (Call.SedScripts.empty())
    return std::nullopt;
  std::string Script = join(Call.SedScripts, ";");
  if (Script.size() > MaxSedScriptBytes || EditedBytes > MaxEditedBytes)
    return createStringError("the file asks too much of sed");
  auto Edited = applyLiteralSed(Script, Text.str(), limits::FileBytes);
  if (!Edited)
    return Edited.takeError();
  if (Error Failure = checkTextNesting(*Edited, "sed's output"))
    return Failure;
  return std::move(*Edited);
}

void RunLineReader::keep(Configuration New) {
  auto Old = find_if(Found, [&](const Configuration &Each) {
    return Each.OptLevel == New.OptLevel && Each.Which == New.Which &&
           Each.Target.machineKey() == New.Target.machineKey() &&
           Each.Text == New.Text;
  });
  if (Old == Found.end()) {
    EditedBytes += New.Text ? New.Text->size() : 0;
    Found.push_back(std::move(New));
    return;
  }
  Old->Tolerates.Selection &= New.Tolerates.Selection;
  Old->Tolerates.Verifier &= New.Tolerates.Verifier;
}

Error RunLineReader::addCall(const LlcCall &Call, unsigned Line) {
  if (++Calls > MaxLlcCalls)
    return createStringError("the file calls llc over " + Twine(MaxLlcCalls) +
                             " times");
  if (Kind == CaseKind::IR && Call.StartsLate)
    return createStringError("llc runs only some passes, or starts late");
  if (StringRef Why = whyNothingToSelect(Kind, Text); !Why.empty())
    return createStringError(Why);
  Configuration Base{.Line = Line,
                     .Tolerates = {Call.StopsEarly, Call.Verifies == false}};
  if (Error Failure = textOf(Call).moveInto(Base.Text))
    return Failure;
  if (Error Failure = targetOf(Call).moveInto(Base.Target))
    return Failure;
  for (unsigned Level :
       Given.Levels.empty() ? std::vector{Call.OptLevel} : Given.Levels) {
    Configuration Config = Base;
    Config.OptLevel = Level;
    if (Given.Selectors.empty()) {
      if (Error Failure = chooseSelector(Call, Kind, Config, Host))
        return Failure;
      keep(Config);
    }
    for (Selector Which : Given.Selectors) {
      Config.Which = Which;
      keep(Config);
    }
  }
  return Error::success();
}

Error RunLineReader::addLine(const RunLine &Line, bool ExpectsFailure) {
  if (!Line.Mistake.empty())
    return createStringError(Line.Mistake);
  // All are read first, as "not" may stand in just one arm of a %if.
  std::vector<LlcCall> All;
  for (const ShellPipeline &Pipeline : Line.Pipelines) {
    auto Call = LlcCall::read(Pipeline);
    if (!Call)
      return Call.takeError();
    if (*Call)
      All.push_back(std::move(**Call));
  }
  if (ExpectsFailure && !All.empty())
    return createStringError("the test is marked XFAIL");
  for (const LlcCall &Call : All)
    if (Error Failure = addCall(Call, Line.Number))
      return Failure;
  return Error::success();
}

static bool givesOptATarget(const RunLine &Line) {
  return any_of(Line.Pipelines, [](const ShellPipeline &Pipeline) {
    ArrayRef<std::string> Words = Pipeline.front().Words;
    return is_contained(Words, "opt") && any_of(Words, [](StringRef Word) {
             return is_contained<StringRef>({"mtriple", "mcpu", "mattr"},
                                            optionName(Word));
           });
  });
}

Expected<std::vector<Configuration>>
readRunLines(StringRef Path, StringRef Text, StringRef FileTriple,
             const RunLineOverrides &Given, const Toolchain &Tools,
             Worker &Host,
             function_ref<void(unsigned Line, StringRef Why)> PassOver) {
  CaseKind Kind =
      Path.ends_with_insensitive(".mir") ? CaseKind::MIR : CaseKind::IR;
  RunLineReader Reader{Kind, Text, FileTriple, Given, Tools, Host};
  LitScript Script = LitScript::read(Text);
  bool NamesLlc = false;
  for (const RunLine &Line : Script.Lines) {
    std::string Why = toString(Reader.addLine(Line, Script.ExpectsFailure));
    if (Error Broken = checkForBreakdown())
      return Broken;
    if (!Why.empty())
      PassOver(Line.Number, Why);
    NamesLlc |= !Why.empty() || !Reader.Found.empty();
  }
  // Such a test is for one target, and must not pass for a file for any.
  if (auto Opt = find_if(Script.Lines, givesOptATarget);
      !NamesLlc && Opt != Script.Lines.end())
    PassOver(Opt->Number, "the test runs opt, and never llc");
  return std::move(Reader.Found);
}

} // namespace iselfuzz
