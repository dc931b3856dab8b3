// LLVM's JSON library, with the conversions that it lacks.

#pragma once

#include "llvm/Support/JSON.h"

namespace llvm::json {

inline bool fromJSON(const Value &Any, Value &Out, Path) {
  Out = Any;
  return true;
}

#if LLVM_VERSION_MAJOR < 21
inline bool fromJSON(const Value &Number, unsigned &Out, Path Where) {
  std::optional<int64_t> Read = Number.getAsInteger();
  if (!Read) {
    Where.report("expected unsigned integer");
    return false;
  }
  Out = *Read;
  return true;
}
#endif

} // namespace llvm::json
