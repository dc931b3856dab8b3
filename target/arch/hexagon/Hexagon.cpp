#include "target/arch/Architecture.h"

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Intrinsics.h"

namespace iselfuzz {

/// A conditional load that is not made leaves its register as it was.
static bool findOpenBits(const CallBase &Call,
                         ArrayRef<IntrinsicRules::Lanes> Operands,
                         IntrinsicRules::Lanes &Open) {
  StringRef Name = Intrinsic::getBaseName(Call.getIntrinsicID());
  if (!Name.starts_with("llvm.hexagon.V6.vL32b.") || !Name.contains("pred."))
    return true;
  bool IsNegated = Name.contains(".npred.");
  if (Operands[0][0].getBoolValue() == IsNegated)
    for (APInt &Lane : Open)
      Lane.setAllBits();
  return true;
}

extern constexpr Architecture HexagonArchitecture{
    .Matches =
        [](const Triple &Machine) {
          return Machine.getArch() == Triple::hexagon;
        },
    // The environments differ only in variadic calls, and no helper takes one.
    .CallingStandard = [](const Triple &,
                          ArrayRef<std::string>) { return StringRef(); },
    // With musl, Clang lowers it.
    .VaListWords = [](const Triple &) { return 0U; },
    .Intrinsics = {.FindOpenBits = findOpenBits}};

} // namespace iselfuzz
