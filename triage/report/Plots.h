// The HTML report's plots over time.

#pragma once

#include "triage/report/Report.h"

namespace iselfuzz {

/// A <figure> with inline SVG for each plot. Empty if no time was spent.
std::string renderPlots(const Report &Told);

} // namespace iselfuzz
