#include "support/LLVMOptions.h"

#include "llvm/Support/CommandLine.h"

#include <functional>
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

static constexpr StringLiteral Models[] = {"relocation-model", "code-model"};

bool choosesModel(StringRef Option) {
  return is_contained(Models, Option.ltrim('-').split('=').first);
}

void adoptLLVMOptions(ArrayRef<std::string> Options) {
  if (Adopted && Options.equals(*Adopted))
    return;
  if (Adopted) {
    auto Lasting = [](ArrayRef<std::string> All) {
      return to_vector(make_filter_range(All, std::not_fn(choosesModel)));
    };
    if (Lasting(Options) != Lasting(*Adopted) || !LeftOut.empty())
      _exit(NeedsNewWorker);
    for (StringRef Name : Models)
      cl::getRegisteredOptions()[Name]->reset();
  }
  for (const std::string &Option : Options)
    if ((!Adopted || choosesModel(Option)) && !parse(Option, &nulls()) &&
        LeftOut.empty())
      LeftOut = Option;
  Adopted = Options.vec();
}

void requireAllLLVMOptions() {
  if (!LeftOut.empty())
    parse(LeftOut, nullptr);
}

} // namespace iselfuzz
