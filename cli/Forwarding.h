// Lets one subcommand take the options of another, and pass them on unread.

#pragma once

#include "cli/Command.h"

namespace iselfuzz {

/// A subcommand with a list option of this name finds in it, in order, every
/// word of the command line that is not its own.
inline constexpr StringLiteral ForwardedFlag = "forwarded";

/// \p Arguments, with each such word made a value of that option.
std::vector<std::string> wrapForwardedWords(const Command &Chosen,
                                            ArrayRef<const char *> Arguments);

} // namespace iselfuzz
