#include "target/compile/CompileOptions.h"

#include "target/profile/LlcOptions.h"

#include "llvm/ADT/StringExtras.h"

namespace iselfuzz {

std::string startFlag(const TestCase &Case) {
  if (Case.Kind == CaseKind::IR)
    return {};
  bool SkipsCombiner = false, Legalized = false, HasBanks = false;
  for (StringRef Line : split(Case.Text, '\n')) {
    auto [Key, Value] = Line.split(':');
    Value = Value.trim();
    SkipsCombiner |= Key == "# iselfuzz" && Value == "start-before=legalizer";
    Legalized |= Key == "legalized" && Value == "true";
    HasBanks |= Key == "regBankSelected" && Value == "true";
  }
  if (HasBanks)
    return "-start-before=instruction-select";
  if (Legalized)
    return "-start-after=legalizer";
  return SkipsCombiner ? "-start-before=legalizer"
                       : "-start-after=irtranslator";
}

std::vector<std::string> llcFlags(const TestCase &Case,
                                  const CompileOptions &Options) {
  std::vector<std::string> Flags = targetFlags(Options.Target);
  Flags.push_back("-O" + std::to_string(Options.OptLevel));
  if (Options.Which == Selector::DAG)
    Flags.insert(Flags.end(), {"-global-isel=0", "-fast-isel=0"});
  else if (Options.Which == Selector::Fast)
    Flags.insert(Flags.end(), {"-global-isel=0", "-fast-isel=1"});
  else
    Flags.insert(Flags.end(), {"-global-isel", "-global-isel-abort=1"});
  if (std::string Start = startFlag(Case); !Start.empty())
    Flags.push_back(std::move(Start));
  return Flags;
}

} // namespace iselfuzz
