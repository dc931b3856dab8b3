#include "cli/Forwarding.h"

#include "target/profile/LlcOptions.h"

namespace iselfuzz {

std::vector<std::string> wrapForwardedWords(const Command &Chosen,
                                            ArrayRef<const char *> Arguments) {
  // The program and the subcommand.
  std::vector<std::string> Wrapped(Arguments.begin(), Arguments.begin() + 2);
  bool IsOwnValue = false;
  for (StringRef Word : Arguments.drop_front(2)) {
    const cl::Option *Own = !IsOwnValue && Word.starts_with("-")
                                ? Chosen.OptionsMap.lookup(optionName(Word))
                                : nullptr;
    if (Own || IsOwnValue || Word == "-h")
      Wrapped.push_back(Word.str());
    else
      Wrapped.push_back(("--" + ForwardedFlag + "=" + Word).str());
    IsOwnValue = Own && !Word.contains('=') &&
                 Own->getValueExpectedFlag() == cl::ValueRequired;
  }
  return Wrapped;
}

} // namespace iselfuzz
