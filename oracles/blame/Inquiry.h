// Completes the blame for a miscompile, which takes many more compiles.

#pragma once

#include "oracles/blame/Laboratory.h"

namespace iselfuzz {

/// Where no comparison has found the step, tries the case without each suspect,
/// and failing that takes the only one that is left.
void findGuiltyStep(const Laboratory::Specimen &Wrong, Laboratory &Lab,
                    Blame &Blamed);

/// Looks for an option of llc that turns off the step that \p Blamed names.
void findWorkaround(const Laboratory::Specimen &Wrong, Laboratory &Lab,
                    Blame &Blamed);

} // namespace iselfuzz
