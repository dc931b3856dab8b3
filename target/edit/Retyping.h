// Changes one type for another throughout an IR function.

#pragma once

#include "support/LLVM.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"

namespace iselfuzz {

/// The number that plays the part of \p Old at another width.
APInt analogousInteger(const APInt &Old, unsigned Width);

/// Changes either a scalar type or a number of lanes, wherever it occurs.
struct Retyping {
  Type *OldScalar = nullptr, *NewScalar = nullptr;
  /// Zero new lanes make a scalar.
  unsigned OldLanes = 0, NewLanes = 0;
  /// The first of the lanes that are kept.
  unsigned FirstLane = 0;
  /// Whether the lanes are those of scalable vectors, which never become
  /// scalars, or of fixed ones.
  bool IsOfScalable = false;

  /// Changes the parameters and instructions of \p F, which may become invalid.
  /// The caller must then rebuild \p F with a signature to match.
  void applyToBody(Function &F) const;

  Type *convert(Type *Ty) const;
  /// The bits of an OldScalar as those of a NewScalar.
  APInt convert(const APInt &Bits) const;
  /// Where in the old lanes each new one comes from.
  SmallVector<unsigned> sourceLanes(unsigned Count) const;

private:
  Constant *convert(Constant *Old) const;
  void convertOperands(Instruction &I) const;
  Value *mendShuffle(ShuffleVectorInst &Shuffle) const;
  Value *mend(Instruction &I) const;
};

/// The types that \p F takes, computes and stores.
SetVector<Type *> typesOf(const Function &F);

} // namespace iselfuzz
