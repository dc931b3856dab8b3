// LLVM 22 split llvm.vector.splice in two, and 23 its builder.

#pragma once

#include "support/LLVM.h"

#include "llvm/IR/IRBuilder.h"

namespace iselfuzz {

/// A negative \p Offset counts from the end of \p First.
inline Value *createSplice(IRBuilderBase &B, Value *First, Value *Second,
                           int64_t Offset) {
#if LLVM_VERSION_MAJOR >= 23
  return Offset < 0 ? B.CreateVectorSpliceRight(First, Second, -Offset)
                    : B.CreateVectorSpliceLeft(First, Second, Offset);
#else
  return B.CreateVectorSplice(First, Second, Offset);
#endif
}

} // namespace iselfuzz
