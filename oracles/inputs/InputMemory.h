// What both ways of making an input, by search and from text, know of memory.

#pragma once

#include "oracles/interp/Interpreter.h"

#include <vector>

namespace llvm {
class Function;
class GlobalVariable;
class Module;
} // namespace llvm

namespace iselfuzz {

/// The globals that \p M uses but does not define. Each needs a Buffer.
SmallVector<const GlobalVariable *> declaredGlobals(const Module &M);

/// The bytes that \p Global has at least.
uint64_t declaredSize(const GlobalVariable &Global);

/// Whether an input of \p F fits only one vscale.
bool takesScalable(const Function &F);

/// Whether \p Ty is made of integers, floating-point numbers and pointers
/// alone.
bool isInputType(Type *Ty);

/// What starts the program \p Main with that many \p Arguments after its name,
/// each of which is a small number.
CallInput programInput(const Function &Main, unsigned Arguments = 0);

/// What a store of \p Stored leaves in memory, with zeros for padding.
std::vector<uint8_t> bytesOf(const RefValue &Stored, const DataLayout &Layout);

} // namespace iselfuzz
