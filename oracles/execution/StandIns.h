// Definitions for the functions that a case only declares. The reference
// interprets them, and the code under test is linked with them.

#pragma once

#include "support/LLVM.h"

#include "llvm/IR/Module.h"

namespace iselfuzz {

inline constexpr StringLiteral CallRecordName = "iselfuzz_calls";

/// Each records its arguments in the global CallRecordName, which is compared
/// like other memory, and returns a value that follows from them. With
/// \p Clobbers it also spoils every register that it need not keep. Null if
/// \p M needs none.
std::unique_ptr<Module> buildStandIns(const Module &M, bool Clobbers);

/// Whether a stand-in for \p M must save registers that C lets it spoil.
bool needsSavingStandIn(const Module &M);

/// Whether two such records surely list the same calls, arguments aside.
bool recordsSameCallees(ArrayRef<uint8_t> Wanted, ArrayRef<uint8_t> Actual);

} // namespace iselfuzz
