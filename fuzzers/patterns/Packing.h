// Puts fragments side by side in one program, since a program costs much the
// same to judge whatever its size.

#pragma once

#include "fuzzers/patterns/Composer.h"

namespace iselfuzz::patterns {

/// \p Parts must agree on what their program must be. With \p IsVaried, each is
/// changed to lie just beside the conditions of its pattern.
std::unique_ptr<Module> pack(ArrayRef<const Proposal *> Parts, bool IsVaried,
                             const Workshop &Shop, Random &Rng);

} // namespace iselfuzz::patterns
