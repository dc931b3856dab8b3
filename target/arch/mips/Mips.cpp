#include "target/arch/Architecture.h"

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
    .Linking = {.WhyNotRunnable = findCompressedCode}};

} // namespace iselfuzz
