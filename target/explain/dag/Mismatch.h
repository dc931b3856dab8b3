// Says why one check of a pattern fails.

#pragma once

#include "target/explain/dag/Matcher.h"

namespace iselfuzz {

/// A clause, such as "operand 1 is i16, not i32". \p Check must fail.
std::string mismatchText(const PatternCheck &Check, const Matcher &Match);

} // namespace iselfuzz
