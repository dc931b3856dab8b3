// What differs between LLVM 19 and 22 in target triples.

#pragma once

#include "support/LLVM.h"

#include "llvm/TargetParser/Triple.h"

namespace iselfuzz {

/// \p Machine as modules and the target registry take it.
inline auto tripleArgument(const Triple &Machine) {
#if LLVM_VERSION_MAJOR >= 22
  return Machine;
#else
  return Machine.str();
#endif
}

inline bool isGPU(const Triple &Machine) {
  return Machine.isAMDGPU() || Machine.isNVPTX() || Machine.isSPIRV();
}

} // namespace iselfuzz
