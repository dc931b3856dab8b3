#include "target/arch/Architecture.h"
#include "target/arch/OpenBits.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/Object/ELFObjectFile.h"

namespace iselfuzz {

/// A function's attribute may ask for it, whatever the target's features are.
static StringRef findCompressedCode(const object::ELFObjectFileBase &Object) {
  return any_of(Object.symbols(),
                [](object::ELFSymbolRef Symbol) {
                  return Symbol.getOther() & ELF::STO_MIPS_MICROMIPS;
                }) ||
                 (Object.getPlatformFlags() &
                  (ELF::EF_MIPS_ARCH_ASE_M16 | ELF::EF_MIPS_MICROMIPS))
             ? "the emulator runs neither MIPS16 nor microMIPS"
             : "";
}

/// The backend makes some intrinsics into IR's own operations, which leave more
/// undefined than the instructions do.
static bool findOpenBits(const CallBase &Call,
                         ArrayRef<IntrinsicRules::Lanes> Operands,
                         IntrinsicRules::Lanes &Open) {
  StringRef Name = Intrinsic::getBaseName(Call.getIntrinsicID());
  Name.consume_front("llvm.mips.");
  if (Name == "lsa" || Name == "dlsa")
    return (Operands[2][0] - 1).ult(4);
  if (Name.starts_with("div.") || Name.starts_with("mod."))
    return isDefinedDivision(Operands);
  if (!Name.starts_with("ftrunc."))
    return true;
  const fltSemantics &Format =
      Call.getArgOperand(0)->getType()->getScalarType()->getFltSemantics();
  for (auto [Bits, Lane] : zip_equal(Operands[0], Open)) {
    APSInt Whole(Lane.getBitWidth(), Name.starts_with("ftrunc.u"));
    if (bool IsExact = false;
        APFloat(Format, Bits)
            .convertToInteger(Whole, APFloat::rmTowardZero, &IsExact) &
        APFloat::opInvalidOp)
      Lane.setAllBits();
  }
  return true;
}

extern constexpr Architecture MipsArchitecture{
    .Matches = [](const Triple &Machine) { return Machine.isMIPS(); },
    .CallingStandard =
        [](const Triple &Machine, ArrayRef<std::string>) {
          return StringRef(Machine.getEnvironmentName().ends_with("n32") ? "n32"
                                                                         : "");
        },
    .MayInvertQuietBit = true,
    .Models = [](const Triple &) -> std::vector<StringRef> {
      return {"-relocation-model=pic"};
    },
    .Intrinsics = {.FindOpenBits = findOpenBits},
    .Linking = {.WhyNotRunnable = findCompressedCode}};

} // namespace iselfuzz
