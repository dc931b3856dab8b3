// What a case computes, in words that start a title.

#pragma once

#include "support/LLVM.h"

#include <string>

namespace llvm {
class Function;
} // namespace llvm

namespace iselfuzz {

/// The telling operations of \p F's module, outermost first, such as "fneg of
/// fma" or "load of <12 x i14>". A large case is "code with add, mul and 7 more
/// operations". Empty if there is nothing to name.
std::string topicOf(const Function &F);

/// The same for the generic opcodes in the text of a MIR case.
std::string topicOfMIR(StringRef Text);

} // namespace iselfuzz
