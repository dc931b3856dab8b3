// Much code refers to nothing, and is spared the start of a linker.

#pragma once

#include "target/exec/Linker.h"

#include <optional>

namespace iselfuzz {

/// The code of \p Objects, one after another. Nothing if any has a relocation
/// in its code, or a variable or a constant. They must be good ELF files.
std::optional<LinkedImage> concatenate(ArrayRef<StringRef> Objects);

} // namespace iselfuzz
