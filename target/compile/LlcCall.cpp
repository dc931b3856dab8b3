#include "target/compile/LlcCall.h"

#include "target/compile/FileOptions.h"
#include "target/profile/LlcOptions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"

namespace iselfuzz {

static bool isTest(StringRef Word) { return Word == "%s" || Word == "%/s"; }

static bool isAmong(StringRef Word, StringRef Words) {
  return is_contained(split(Words, ' '), Word);
}

/// Whether the option \p Name is there only for the test's own checks: it
/// shapes the assembly's text, prints, or asserts something.
static bool servesChecks(StringRef Name) {
  return !whyRefused(Name).empty() || Name.ends_with("-syntax") ||
         Name.ends_with("-reg-names") || Name.ends_with("-no-aliases") ||
         any_of(split(Name, '-'),
                [](StringRef Word) {
                  return isAmong(Word, "debug debugify dump print remarks show "
                                       "verbose verify view");
                }) ||
         isAmong(Name, "fast-isel-abort fast-isel-report-on-fallback "
                       "loongarch-numeric-reg no-integrated-as "
                       "opt-bisect-limit ppc-reg-with-percent-prefix "
                       "ppc-vsr-nums-as-vr wasm-disable-explicit-locals "
                       "wasm-keep-registers");
}

/// Whether \p Next is the value of the option \p Name, which came without one.
static bool isValueOf(StringRef Name, StringRef Next) {
  const cl::Option *Known = cl::getRegisteredOptions().lookup(Name);
  if (isAmong(Name, "o mtriple") ||
      (Known && Known->getValueExpectedFlag() == cl::ValueRequired))
    return true;
  return !Known && !Next.starts_with("-") && !isTest(Next);
}

static Error readLevel(StringRef Digit, LlcCall &Call) {
  if (!to_integer(Digit, Call.OptLevel) || Call.OptLevel > 3)
    return createStringError("llc has no level -O" + Digit);
  return Error::success();
}

static Error readOption(StringRef Option, LlcCall &Call) {
  StringRef Name = optionName(Option), Value = Option.split('=').second;
  TargetOverrides &Flags = Call.Flags;
  if (Name == "O" || (Name.size() == 2 && Name.front() == 'O'))
    return readLevel(Name == "O" ? Value : Name.drop_front(), Call);
  if (Name == "mtriple")
    Flags.TripleName = Value;
  else if (Name == "march")
    Flags.Arch = Value;
  else if (Name == "mcpu")
    Flags.CPU = Value;
  else if (Name == "mattr")
    Flags.Features =
        (Flags.Features ? *Flags.Features + "," : "") + Value.str();
  else if (Name == "global-isel")
    Call.GlobalISel = isTrue(Value);
  else if (Name == "fast-isel")
    Call.FastISel = isTrue(Value);
  else if (Name == "global-isel-abort")
    Call.FallsBack = Value != "1";
  else if (Name == "verify-machineinstrs")
    Call.Verifies = isTrue(Value);
  else if (isAmong(Name, "run-pass passes p"))
    Call.StartsLate = Call.StopsEarly = true;
  else if (isAmong(Name, "start-before start-after"))
    Call.StartsLate = true;
  else if (isAmong(Name, "stop-before stop-after"))
    Call.StopsEarly = true;
  else if (Name.starts_with("help") || isAmong(Name, "h version"))
    return createStringError("llc compiles nothing with -" + Name);
  else if (servesChecks(Name))
    return Error::success();
  else if (mayNameFile(Option) || Value.contains('%'))
    return createStringError("-" + Name + " may name a file");
  else
    return normalizeLlcOption(Option).moveInto(Flags.LlcOptions.emplace_back());
  return Error::success();
}

namespace {
/// A command without the "not" and "env" in front of it.
struct Program {
  StringRef Name;
  ArrayRef<std::string> Arguments;
  StringRef Input;
  bool IsNegated = false;

  explicit Program(const ShellCommand &Command)
      : Arguments(Command.Words), Input(Command.Input) {
    while (!Arguments.empty() &&
           (isAmong(Name, " not --crash env") || Name.contains('='))) {
      IsNegated |= Name == "not";
      Name = std::exchange(Arguments, Arguments.drop_front()).front();
    }
  }

  bool isLlc() const { return isAmong(Name, "llc %llc_dwarf"); }
};
} // namespace

/// Gives the files that \p Llc is told to read.
static Expected<SmallVector<StringRef>> readLlc(const Program &Llc,
                                                LlcCall &Call) {
  SmallVector<StringRef> Files;
  for (size_t At = 0; At < Llc.Arguments.size(); ++At) {
    std::string Word = Llc.Arguments[At];
    if (!Word.starts_with('-') || Word == "-") {
      Files.emplace_back(Llc.Arguments[At]);
      continue;
    }
    if (!StringRef(Word).contains('=') && At + 1 < Llc.Arguments.size() &&
        isValueOf(optionName(Word), Llc.Arguments[At + 1]))
      Word += "=" + Llc.Arguments[++At];
    if (Error Failure = readOption(Word, Call))
      return Failure;
  }
  return Files;
}

/// Likewise for a program in front of llc. Its scripts go before \p Call's.
static Expected<SmallVector<StringRef>> readFilter(const Program &Filter,
                                                   LlcCall &Call) {
  if (!isAmong(Filter.Name, "sed cat llvm-as"))
    return createStringError("llc reads the output of " + Filter.Name);
  SmallVector<StringRef> Files;
  std::vector<std::string> Scripts;
  StringRef Previous;
  for (StringRef Word : Filter.Arguments) {
    bool IsOption = Word.starts_with("-") && Word != "-";
    if (IsOption && Word != (Filter.Name == "sed" ? "-e" : "-o"))
      return createStringError("llc reads the output of " + Filter.Name + " " +
                               Word);
    if (!IsOption && Filter.Name == "sed" &&
        (Previous == "-e" || Scripts.empty()))
      Scripts.push_back(Word.str());
    else if (!IsOption && Previous != "-o")
      Files.push_back(Word);
    Previous = Word;
  }
  Call.SedScripts.insert(Call.SedScripts.begin(), Scripts.begin(),
                         Scripts.end());
  return Files;
}

Expected<std::optional<LlcCall>> LlcCall::read(const ShellPipeline &Pipeline) {
  auto Llc = find_if(
      Pipeline, [](const ShellCommand &Each) { return Program(Each).isLlc(); });
  if (Llc == Pipeline.end())
    return std::nullopt;
  if (Program(*Llc).IsNegated)
    return createStringError("llc is expected to fail");
  LlcCall Call;
  // Follows llc's input back to a file.
  for (const ShellCommand &Command :
       reverse(make_range(Pipeline.begin(), std::next(Llc)))) {
    Program Reader(Command);
    auto Files = (Reader.isLlc() ? readLlc : readFilter)(Reader, Call);
    if (!Files)
      return Files.takeError();
    erase(*Files, "-");
    if (Files->empty() && !Reader.Input.empty())
      Files->push_back(Reader.Input);
    if (auto *Other = find_if_not(*Files, isTest); Other != Files->end())
      return createStringError("llc reads '" + *Other + "', not the test");
    if (!Files->empty())
      return Call;
  }
  return createStringError("llc does not read the test");
}

} // namespace iselfuzz
