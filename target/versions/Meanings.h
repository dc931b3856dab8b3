// Where two versions take the same case to mean different things.

#pragma once

#include "support/LLVM.h"

#include "llvm/TargetParser/Triple.h"

namespace iselfuzz {

/// Whether a store of an integer such as i20 fills its last byte with zeros,
/// and a load takes any bytes that are so filled.
constexpr bool zeroExtendsStores(unsigned LLVMVersion) {
  return LLVMVersion >= 23;
}

/// Whether the backend's generic MIR has i32 and f32, and selects little of
/// s32.
inline bool needsTypeKinds(unsigned LLVMVersion, const Triple &Machine) {
  return LLVMVersion >= 23 &&
         (Machine.isAArch64() || Machine.isAMDGPU() || Machine.isWasm());
}

/// Whether G_LROUND and G_LLROUND take vectors.
constexpr bool roundsVectorsInMIR(unsigned LLVMVersion) {
  return LLVMVersion >= 20;
}

/// Whether MIR's parser reads a load or store of a scalable vector.
constexpr bool readsScalableMIR(unsigned LLVMVersion) {
  return LLVMVersion >= 20;
}

} // namespace iselfuzz
