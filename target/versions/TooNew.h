// What to tell of a case that only a newer LLVM than the linked one can read.

#pragma once

#include "support/LLVM.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

/// \p Unreadable, with advice if the case is meant for a \p Version that is
/// newer than the linked one.
inline Error adviseIfTooNew(Error Unreadable, unsigned Version) {
  if (Version <= LLVM_VERSION_MAJOR)
    return Unreadable;
  return createStringError(formatv(
      "{0}. If LLVM {1} reads it: iselfuzz reads cases with its linked LLVM "
      "{2}. "
      "Turn bitcode into text with that version's llvm-dis, and write what {2} "
      "lacks in older terms, such as i8 for b8; or link that version, with "
      "LLVM_DIR=FOLDER scripts/setup.sh",
      toString(std::move(Unreadable)), Version, LLVM_VERSION_MAJOR));
}

} // namespace iselfuzz
