#include "target/arch/Architecture.h"

#include "llvm/Support/Endian.h"

namespace iselfuzz {

/// With 32 bits, a call that gets its result through memory is followed by an
/// `unimp`, which the callee must skip. LLVM's does not if the IR has no sret.
/// With a `nop` there, either is right.
static void dropReturnMarks(MutableArrayRef<char> Code) {
  constexpr uint32_t UnimpBits = 0xC1C0'0000, Nop = 0x0100'0000;
  for (size_t At = 0; At + 4 <= Code.size(); At += 4)
    if (!(support::endian::read32be(&Code[At]) & UnimpBits))
      support::endian::write32be(&Code[At], Nop);
}

extern constexpr Architecture SparcArchitecture{
    .Matches = [](const Triple &Machine) { return Machine.isSPARC(); },
    // With 64 bits it takes no account of slots, and Clang lowers it instead.
    .VaListWords =
        [](const Triple &Machine) { return Machine.isSPARC64() ? 0U : 1U; },
    .Models = [](const Triple &) -> std::vector<StringRef> {
      return {"-relocation-model=pic"};
    },
    .Linking = {.MendCaller = dropReturnMarks}};

} // namespace iselfuzz
