#include "target/arch/Architecture.h"

namespace iselfuzz {

extern constexpr Architecture X86Architecture{
    .Matches = &Triple::isX86,
    .GuaranteesTailCalls = true,
    .VaListWords = 3,
    .SilentFeatures = "lzcnt,bmi",
    .Intrinsics = {.MarksImmediates = true}};

} // namespace iselfuzz
