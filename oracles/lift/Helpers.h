// What the runtime's helpers and libm's exact functions do, which legalizers
// call.

#pragma once

#include "oracles/lift/BitBuilder.h"

#include <functional>

namespace iselfuzz {

/// A helper, and the IR that it stands for.
struct Helper {
  Type *Result;
  SmallVector<Type *, 3> Parameters;
  std::function<Value *(BitBuilder &, ArrayRef<Value *>)> Body;
};

/// As it is on the target of \p M.
std::optional<Helper> findHelper(StringRef Name, const Module &M);

} // namespace iselfuzz
