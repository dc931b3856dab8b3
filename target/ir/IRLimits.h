// How large IR from outside may be. Past these limits, LLVM or the reference
// would spend minutes or overflow the stack.

#pragma once

#include "support/LLVM.h"

namespace llvm {
class Module;
class Type;
} // namespace llvm

namespace iselfuzz {

namespace limits {
inline constexpr uint64_t FileBytes = 16 << 20;
inline constexpr unsigned IntegerBits = 4096;
inline constexpr unsigned VectorLanes = 4096;
/// Of one argument, operand or result. Memory may be larger.
inline constexpr uint64_t ValueBytes = 64 << 10;
/// Of brackets, and of struct types that name one another.
inline constexpr unsigned Nesting = 64;
} // namespace limits

/// Checks the nesting of brackets, on which the parser would overflow its
/// stack. The error starts with \p Name and the line.
Error checkTextNesting(StringRef Text, StringRef Name);
/// Likewise, and the width and the lanes of each type.
Error checkTextLimits(StringRef Text, StringRef Name);

/// Checks the nesting of named structs.
Error checkModuleNesting(const Module &M);
/// Likewise, and the type of each value.
Error checkModuleLimits(const Module &M);

/// Whether a value of type \p Ty would be past the limit.
bool isTooLargeForValue(Type *Ty);

} // namespace iselfuzz
