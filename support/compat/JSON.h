// LLVM's JSON library, with what it lacks in LLVM 19.

#pragma once

#include "llvm/Support/JSON.h"

#if LLVM_VERSION_MAJOR < 22
namespace llvm::json {

inline bool fromJSON(const Value &Number, unsigned &Out, Path Where) {
  std::optional<int64_t> Read = Number.getAsInteger();
  if (!Read) {
    Where.report("expected unsigned integer");
    return false;
  }
  Out = *Read;
  return true;
}

} // namespace llvm::json
#endif
