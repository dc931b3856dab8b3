// Does the little that tests ask of sed, such as s/iXLen/i64/g, without sed.

#pragma once

#include "support/LLVM.h"

#include <string>

namespace iselfuzz {

/// What sed's \p Script makes of \p Text. It is an error unless each command
/// replaces one literal string by another, or if the result is over \p
/// MaxBytes.
Expected<std::string> applyLiteralSed(StringRef Script, std::string Text,
                                      size_t MaxBytes);

} // namespace iselfuzz
