// A runner that is built from a recipe has helpers that follow clang's idea of
// the ABI. If the backend has another, right code gives wrong results.

#pragma once

#include "oracles/core/Oracle.h"
#include "target/exec/Runner.h"

namespace iselfuzz {

class HelperCheck {
public:
  explicit HelperCheck(Compiler &Tools) : Tools(Tools) {}

  /// A type that \p Code may pass to a helper, and that the helpers of \p
  /// Machine take in another way, or "".
  Expected<StringRef> findMispassedType(const CompiledCode &Code,
                                        Runner &Machine);

private:
  Compiler &Tools;
  /// Such types, for each machine that has been tried.
  StringMap<SmallVector<StringRef>> Mispassed;
};

} // namespace iselfuzz
