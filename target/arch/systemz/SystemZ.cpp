#include "target/arch/Architecture.h"

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Intrinsics.h"

namespace iselfuzz {

/// These need z17, which QEMU lacks. For an older processor the backend does
/// not refuse them, but makes up a result.
static bool findOpenBits(const CallBase &Call, ArrayRef<IntrinsicRules::Lanes>,
                         IntrinsicRules::Lanes &) {
  StringRef Name = Intrinsic::getBaseName(Call.getIntrinsicID());
  return Name != "llvm.s390.vmhg" && Name != "llvm.s390.vmlhg";
}

extern constexpr Architecture SystemZArchitecture{
    .Matches = [](const Triple &Machine) { return Machine.isSystemZ(); },
    // Clang lowers it.
    .VaListWords = [](const Triple &) { return 0U; },
    .Conventions = [](const Triple &) -> std::vector<CallingConv::ID> {
      return {CallingConv::Swift};
    },
    .Models = [](const Triple &) -> std::vector<StringRef> {
      return {"-relocation-model=pic", "-code-model=large"};
    },
    .Intrinsics = {.FindOpenBits = findOpenBits}};

} // namespace iselfuzz
