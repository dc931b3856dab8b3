// The scalars and vectors that a struct or an array is made of.

#pragma once

#include "support/LLVM.h"

#include "llvm/IR/Instructions.h"

namespace iselfuzz {

/// Visits each scalar or vector in \p Ty, with the indices that lead to it.
inline void forEachPart(Type *Ty,
                        function_ref<void(Type *, ArrayRef<unsigned>)> Visit,
                        const SmallVector<unsigned, 4> &Path = {}) {
  if (Ty->isVoidTy())
    return;
  if (!Ty->isAggregateType())
    return Visit(Ty, Path);
  unsigned Count =
      Ty->isArrayTy() ? Ty->getArrayNumElements() : Ty->getStructNumElements();
  SmallVector<unsigned, 4> Longer = Path;
  Longer.push_back(0);
  for (; Longer.back() != Count; ++Longer.back())
    forEachPart(ExtractValueInst::getIndexedType(Ty, Longer.back()), Visit,
                Longer);
}

} // namespace iselfuzz
