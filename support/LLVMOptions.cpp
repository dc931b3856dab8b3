#include "support/LLVMOptions.h"

#include "llvm/Support/CommandLine.h"

#include <optional>
#include <unistd.h>

namespace iselfuzz {

static std::optional<std::vector<std::string>> Adopted;
static std::string LeftOut;

/// Without \p Errors, a mistake ends the process.
static bool parse(const std::string &Option, raw_ostream *Errors) {
  const char *Arguments[] = {"llc", Option.c_str()};
  return cl::ParseCommandLineOptions(2, Arguments, "", Errors);
}

void adoptLLVMOptions(ArrayRef<std::string> Options) {
  if (Adopted) {
    if (!Options.equals(*Adopted))
      _exit(NeedsNewWorker);
    return;
  }
  Adopted = Options.vec();
  for (const std::string &Option : Options)
    if (!parse(Option, &nulls()) && LeftOut.empty())
      LeftOut = Option;
}

void requireAllLLVMOptions() {
  if (!LeftOut.empty())
    parse(LeftOut, nullptr);
}

} // namespace iselfuzz
