// The edits that make clang's IR a hosted module with one right result.

#pragma once

#include "target/compile/Compiler.h"

#include "llvm/IR/Module.h"

namespace iselfuzz {

/// Starts the name of a function that host adds.
inline constexpr StringLiteral WrapperPrefix = "iselfuzz_";

/// Marks \p M as hosted, defines the C library's variables, has main run the
/// constructors, and keeps calls of libm from being folded.
void host(Module &M);

/// Turns each llvm.fmuladd into what the backend makes of it: llvm.fma, or a
/// product and a sum. Else either rounding would be right, and after a few such
/// steps any result.
Error settleContraction(Module &M, const TargetSpec &Target, Compiler &Compile);

/// Sends each indirect call of a pointer that an input made up to a stand-in.
/// Returns whether \p M has any indirect call.
bool standInForCallbacks(Module &M);

} // namespace iselfuzz
