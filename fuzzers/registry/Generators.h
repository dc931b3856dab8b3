// The list of all generators.

#pragma once

#include "fuzzers/Generator.h"

namespace iselfuzz {

/// The generator that --gen calls \p Name.
Expected<const Generator *> findGenerator(StringRef Name);

} // namespace iselfuzz
