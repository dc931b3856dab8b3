// Generates generic MIR. See docs/mir-generator.md.

#pragma once

#include "fuzzers/Generator.h"

namespace iselfuzz {

/// A program on which the target's call lowering dies is left out, so there may
/// be fewer than were asked for.
Expected<std::vector<Program>> generateMIR(const GeneratorRequest &Request,
                                           Worker &Host);

} // namespace iselfuzz
