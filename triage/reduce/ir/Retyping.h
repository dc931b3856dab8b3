// Changes one type for another throughout an IR function.

#pragma once

#include "oracles/interp/RefValue.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"

namespace iselfuzz {

/// Changes either a scalar type or a number of lanes, wherever it occurs.
struct Retyping {
  Type *OldScalar = nullptr, *NewScalar = nullptr;
  /// Zero new lanes make a scalar.
  unsigned OldLanes = 0, NewLanes = 0;
  /// The first of the lanes that are kept.
  unsigned FirstLane = 0;

  /// Changes the parameters and instructions of \p F, which may become invalid.
  /// The caller must then rebuild \p F with a signature to match.
  void applyToBody(Function &F) const;

  Type *convert(Type *Ty) const;
  RefValue convert(const RefValue &Old) const;

private:
  APInt convert(const APInt &Bits) const;
  Constant *convert(Constant *Old) const;
  /// Where in the old lanes each new one comes from.
  SmallVector<unsigned> sourceLanes(unsigned Count) const;
  void convertOperands(Instruction &I) const;
  Value *mendShuffle(ShuffleVectorInst &Shuffle) const;
  Value *mend(Instruction &I) const;
};

/// The types that \p F takes, computes and stores.
SetVector<Type *> typesOf(const Function &F);

} // namespace iselfuzz
