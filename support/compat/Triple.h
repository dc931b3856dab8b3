// What differs between versions in target triples.

#pragma once

#include "support/LLVM.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/TargetParser/Triple.h"

namespace iselfuzz {

/// \p Machine as a module takes it.
inline auto moduleTriple(const Triple &Machine) {
#if LLVM_VERSION_MAJOR >= 21
  return Machine;
#else
  return Machine.str();
#endif
}

/// \p Machine as the target registry takes it.
inline auto registryTriple(const Triple &Machine) {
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
