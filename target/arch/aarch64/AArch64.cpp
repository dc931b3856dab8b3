#include "target/arch/Architecture.h"
#include "target/profile/LlcOptions.h"

namespace iselfuzz {

static StringRef needUnderOption(StringRef Name, StringRef Value) {
  return Name == "force-streaming" && isTrue(Value) ? "streaming mode" : "";
}

extern constexpr Architecture AArch64Architecture{
    .Matches = &Triple::isAArch64,
    .UsualABIs = {"aapcs"},
    .NeedUnderOption = needUnderOption,
    .GuaranteesTailCalls = true,
    .Vectors = {.Feature = "sve",
                .OptionStem = "aarch64-sve-vector-bits-",
                .Longest = 2048,
                .QemuProperty = "sve-default-vector-length",
                .BitsPerQemuUnit = 8}};

} // namespace iselfuzz
