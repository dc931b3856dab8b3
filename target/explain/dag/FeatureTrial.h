// Finds the subtarget features that a pattern waits for.

#pragma once

#include "support/LLVM.h"

#include <string>
#include <vector>

namespace llvm {
class SelectionDAGISel;
} // namespace llvm

namespace iselfuzz {

/// For each of the backend's pattern predicates \p Numbers, the changes of one
/// feature that make it true, such as "+crc". One that only implies another of
/// them is left out. \p Selector is of no use afterwards.
std::vector<std::vector<std::string>>
enablingFeatures(ArrayRef<unsigned> Numbers, SelectionDAGISel &Selector);

} // namespace iselfuzz
