#include "target/arch/OpenBits.h"

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Intrinsics.h"

namespace iselfuzz {

/// The backend makes these divisions into IR's own.
static bool findOpenBits(const CallBase &Call,
                         ArrayRef<IntrinsicRules::Lanes> Operands,
                         IntrinsicRules::Lanes &) {
  StringRef Name = Intrinsic::getBaseName(Call.getIntrinsicID());
  return !(Name.contains("vdiv.") || Name.contains("vmod.")) ||
         isDefinedDivision(Operands);
}

extern constexpr Architecture LoongArchArchitecture{
    .Matches = [](const Triple &Machine) { return Machine.isLoongArch(); },
    .Models = [](const Triple &) -> std::vector<StringRef> {
      return {"-relocation-model=pic", "-code-model=medium"};
    },
    .Intrinsics = {.FindOpenBits = findOpenBits}};

} // namespace iselfuzz
