// Lets llc's options stand among ours on a command line.

#pragma once

#include "cli/Command.h"

namespace iselfuzz {

/// The option of ours that carries one for llc.
inline constexpr StringLiteral LlcOptionFlag = "llc-option";
/// Likewise for clang.
inline constexpr StringLiteral ClangFlagOption = "clang-flag";

/// Rewrites the \p Arguments of \p Chosen, so that LLVM's parser sets none of
/// LLVM's own options in this process. Each of llc's goes into an --llc-option
/// or becomes the option of ours that says the same, or else is an error.
/// If a C or C++ file is named, each word after "--" goes into a --clang-flag.
Expected<std::vector<std::string>>
wrapLlcOptions(const Command &Chosen, ArrayRef<const char *> Arguments);

} // namespace iselfuzz
