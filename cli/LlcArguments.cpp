#include "cli/LlcArguments.h"

#include "oracles/source/SourceFile.h"
#include "support/Process.h"
#include "target/profile/LlcOptions.h"

namespace iselfuzz {

static bool needsValue(const cl::Option &Known) {
  return Known.getValueExpectedFlag() == cl::ValueRequired;
}

/// The option of \p Chosen that \p Name stands for, as "O2" does for -O.
static const cl::Option *findOwn(const Command &Chosen, StringRef Name) {
  if (const cl::Option *Own = Chosen.OptionsMap.lookup(Name))
    return Own;
  const cl::Option *Short = Chosen.OptionsMap.lookup(Name.take_front());
  return Short && Short->getFormattingFlag() == cl::Prefix ? Short : nullptr;
}

/// The value of --llc, or "".
static StringRef externalLlc(ArrayRef<const char *> Arguments) {
  StringRef Path;
  for (auto [Index, Word] : enumerate(Arguments))
    if (StringRef Option = Word;
        Option.starts_with("-") && optionName(Option) == "llc")
      Path = Option.contains('=') || Index + 1 == Arguments.size()
                 ? Option.split('=').second
                 : Arguments[Index + 1];
  return Path;
}

/// Whether \p Llc lists \p Name with a value. Other trouble is found later.
static bool llcNeedsValue(StringRef Llc, StringRef Name) {
  auto Program = expectedToOptional(findProgram(Llc));
  if (!Program)
    return false;
  auto Help = expectedToOptional(
      runProgram({*Program, "--help-hidden"}, "", {.CpuSeconds = 5}));
  return Help && StringRef(Help->Output).contains((" --" + Name + "=<").str());
}

/// Whether \p Option asks for what every compile does anyway.
static bool isImplied(StringRef Option) {
  StringRef Name = optionName(Option), Value = Option.split('=').second;
  return (Name == "verify-machineinstrs" && isTrue(Value)) ||
         (Name == "global-isel-abort" && Value == "1");
}

/// The --selector that -global-isel and -fast-isel in \p Options stand for.
static Expected<StringRef> selectorFor(ArrayRef<std::string> Options) {
  for (StringRef Option : Options)
    if (StringRef Value = Option.split('=').second;
        !isTrue(Value) && Value != "0" && !Value.equals_insensitive("false"))
      return createStringError(Option + ": the value must be 0 or 1");
  // As in llc, FastISel goes first.
  if (isTrue(optionValue(Options, "fast-isel").value_or("0")))
    return "fast";
  return isTrue(optionValue(Options, "global-isel").value_or("0")) ? "gisel"
                                                                   : "dag";
}

Expected<std::vector<std::string>>
wrapLlcOptions(const Command &Chosen, ArrayRef<const char *> Arguments) {
  auto Has = [&](StringRef Name) { return Chosen.OptionsMap.contains(Name); };
  StringRef Llc = Has(LlcOptionFlag) ? externalLlc(Arguments) : "";
  std::vector<std::string> Wrapped, Selectors;
  bool NamesSelector = false;
  auto TakeWord = [&]() -> std::string {
    return std::exchange(Arguments, Arguments.drop_front()).front();
  };
  while (!Arguments.empty() && StringRef(Arguments.front()) != "--") {
    std::string Word = TakeWord();
    std::string Name = Word.starts_with('-') ? optionName(Word).str() : "";
    const cl::Option *Own = findOwn(Chosen, Name);
    const cl::Option *LLVMs = cl::getRegisteredOptions().lookup(Name);
    bool ValueMayFollow = !StringRef(Word).contains('=') && !Arguments.empty();

    bool IsLlcs = LLVMs || !Llc.empty() || !whyRefused(Name).empty();
    if (Name.empty() || Own || !IsLlcs || Name == "version" ||
        Name == "color") {
      NamesSelector |= Name == "selector";
      Wrapped.push_back(Word);
      if (Own && ValueMayFollow && Has(Name) && needsValue(*Own))
        Wrapped.push_back(TakeWord());
      continue;
    }
    if (!Has(LlcOptionFlag))
      return createStringError("'" + Chosen.getName() +
                               "' takes no options of llc, such as -" + Name);
    if (ValueMayFollow &&
        (LLVMs ? needsValue(*LLVMs) : llcNeedsValue(Llc, Name)))
      Word += "=" + TakeWord();
    if ((Name == "global-isel" || Name == "fast-isel") && Has("selector"))
      Selectors.push_back(Word);
    else if (Error Refused = normalizeLlcOption(Word).takeError(); !Refused)
      Wrapped.push_back(("--" + LlcOptionFlag + "=" + Word).str());
    else if (isImplied(Word))
      consumeError(std::move(Refused));
    else
      return Refused;
  }

  if (!Selectors.empty()) {
    if (NamesSelector)
      return createStringError("give " + Selectors.front() +
                               " or --selector, not both");
    Expected<StringRef> Which = selectorFor(Selectors);
    if (!Which)
      return Which.takeError();
    Wrapped.push_back("--selector=" + Which->str());
  }
  if (Arguments.empty() || !Has(ClangFlagOption) ||
      none_of(Wrapped, isSourceFileName)) {
    append_range(Wrapped, Arguments);
    return Wrapped;
  }
  for (StringRef Flag : Arguments.drop_front())
    Wrapped.push_back(("--" + ClangFlagOption + "=" + Flag).str());
  return Wrapped;
}

} // namespace iselfuzz
