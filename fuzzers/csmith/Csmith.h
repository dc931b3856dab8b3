// Programs of Csmith, as the IR that clang makes of them. See docs/csmith.md.

#pragma once

#include "fuzzers/Generator.h"

namespace iselfuzz {

/// The "csmith" generator. It runs Csmith and clang as children of its own.
Expected<std::vector<Program>> generateCsmith(const GeneratorRequest &Request,
                                              Worker &Host);

} // namespace iselfuzz
