// A case may come from anybody, so the options that it carries must not make
// llc load, read or write a file, or start a program.

#pragma once

#include "support/LLVM.h"

namespace iselfuzz {

/// Whether \p Option, as "-name" or "-name=value", may do any of that. LLVM
/// does not say, so this goes by the words of the name and errs towards yes.
bool mayNameFile(StringRef Option);

} // namespace iselfuzz
