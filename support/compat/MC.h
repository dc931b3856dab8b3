// What differs between versions in LLVM's descriptions of a processor.

#pragma once

#include "support/LLVM.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCSubtargetInfo.h"

namespace iselfuzz {

#if LLVM_VERSION_MAJOR >= 23

/// The name of a feature or a CPU.
template <typename Entry> StringRef keyOf(const Entry &Row) {
  return Row.key();
}

inline auto enabledFeatures(const MCSubtargetInfo &Processor) {
  return map_to_vector(Processor.getEnabledProcessorFeatures(),
                       [](const SubtargetFeatureKV *On) { return keyOf(*On); });
}

/// A description as MCContext takes it.
template <typename Info> const Info &contextArgument(const Info &Part) {
  return Part;
}

#else

template <typename Entry> StringRef keyOf(const Entry &Row) { return Row.Key; }

inline auto enabledFeatures(const MCSubtargetInfo &Processor) {
  return map_to_vector(Processor.getEnabledProcessorFeatures(),
                       keyOf<SubtargetFeatureKV>);
}

template <typename Info> const Info *contextArgument(const Info &Part) {
  return &Part;
}

#endif

} // namespace iselfuzz
