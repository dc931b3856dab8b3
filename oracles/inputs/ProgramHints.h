// What a look at a function's code says about the inputs worth trying.

#pragma once

#include "support/LLVM.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/Alignment.h"

namespace llvm {
class Function;
class Value;
} // namespace llvm

namespace iselfuzz {

/// An address that is Residue more than a multiple of Modulus.
struct Placement {
  Align Modulus = {};
  uint64_t Residue = 0;
};

/// Covers a function and all that it calls.
struct ProgramHints {
  SmallVector<APInt, 8> Integers;
  SmallVector<APFloat, 4> Floats;
  /// Of the integers that it computes with.
  SmallSetVector<unsigned, 8> Widths;
  /// Of the formats that it converts integers to.
  SmallSetVector<unsigned, 4> Precisions;
  /// Whether it has an operation that wrong code is apt to round twice.
  bool MayRoundTwice = false;
  uint64_t InstructionCount = 0;

  bool TouchesMemory = false;
  /// The objects that it plainly accesses, or passes on.
  SmallPtrSet<const Value *, 4> Followed;
  /// Whether it makes promises about aliasing that the reference cannot check.
  bool ForbidsAliasing = false;
  /// The furthest that one constant moves a pointer.
  uint64_t LargestOffset = 0;
  /// Where each object must lie for its strictest plain access to be aligned.
  SmallDenseMap<const Value *, Placement, 4> Placements;
};

ProgramHints collectHints(const Function &F);

} // namespace iselfuzz
