// A function's control flow and memory accesses, and nothing else. IR, generic
// MIR and machine code all take this one form.

#pragma once

#include "support/LLVM.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/AtomicOrdering.h"

#include <vector>

namespace llvm {
class Function;
class MachineFunction;
} // namespace llvm

namespace iselfuzz {

/// What an instruction does to memory.
struct AccessKind {
  bool Reads = false, Writes = false;
  /// Whether it may make any number of accesses, of which no more is known.
  bool IsOpaque = false;
  bool IsVolatile = false, IsAtomic = false;
  /// In bytes. 0 if it is not known or not fixed.
  uint64_t Size = 0;
  /// The strongest that it may have.
  AtomicOrdering Ordering = AtomicOrdering::NotAtomic;

  bool isMarked() const { return IsVolatile || IsAtomic; }
  bool operator==(const AccessKind &) const = default;
};

struct AccessNode : AccessKind {
  /// Whether control may pass it without the access being made.
  bool IsConditional = false;
  /// Stays the same while a pass moves it. Never dereferenced.
  const void *Identity = nullptr;
  /// The instruction, if that was asked for.
  std::string Text = {};

  /// Whether it makes exactly one volatile load or store each time.
  bool isCertain() const {
    return IsVolatile && !IsAtomic && !IsConditional && Reads != Writes;
  }
};

struct AccessBlock {
  SmallVector<AccessNode, 0> Nodes;
  SmallVector<unsigned, 2> Successors;
  bool Returns = false;
  /// Its address, and that of its IR block, since an address is soon reused.
  std::pair<const void *, const void *> Identity;
  /// Whether the next pass erases this block of IR. If so, a block with its
  /// identity after that pass is a new one.
  bool IsErasedNext = false;
};

struct AccessGraph {
  /// The entry comes first.
  std::vector<AccessBlock> Blocks;
  bool IsIR = false;
  /// How many `fence` instructions IR has.
  unsigned Fences = 0;
};

AccessGraph accessGraphOf(const Function &F, bool WithText);
AccessGraph accessGraphOf(const MachineFunction &MF, bool WithText);

} // namespace iselfuzz
