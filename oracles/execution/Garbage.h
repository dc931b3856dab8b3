// Tells whether a miscompile needs the garbage that lies beside its arguments.

#pragma once

#include "oracles/execution/Frame.h"

namespace iselfuzz {

/// Says which of \p Arguments have the garbage without which the code is right,
/// or gives "". The code is known to be wrong on Layout.pack(Arguments), and
/// \p RunsRight runs it on other bytes for that frame.
std::string findGarbage(const Frame &Layout, ArrayRef<RefValue> Arguments,
                        function_ref<bool(std::vector<uint8_t>)> RunsRight);

} // namespace iselfuzz
