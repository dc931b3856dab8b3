// What is wrong about a result, in words that end a title.

#pragma once

#include "oracles/core/Judgement.h"
#include "oracles/interp/RefValue.h"

namespace iselfuzz {

/// How \p Actual fails to refine \p Wanted, such as "loses the sign of zero".
/// \p Wanted must have its type. \p Actual needs none, and may be poison or
/// have unspecified bits. \p Otherwise is the answer if no pattern stands out.
std::string describeEffect(const RefValue &Wanted, const RefValue &Actual,
                           StringRef Otherwise = "gives a wrong result");

/// What is true of any miscompile that shows in this way.
StringRef describeEffect(Symptom Shows);

} // namespace iselfuzz
