// The part of a merge that lets the next run go on from all the shards.

#pragma once

#include "fuzzers/campaign/StoredCorpus.h"

namespace iselfuzz {

/// Each of these adds to the campaign in \p Out, whose lock must be held, what
/// the campaigns in \p Inputs have. Their order does not matter, doing it again
/// changes nothing, and if it is cut short, doing it again completes it.

/// The programs of \p Layouts, and the users' files anywhere in \p Root, the
/// folder that holds those.
Error mergeCorpora(StringRef Root, ArrayRef<CorpusLayout> Layouts,
                   ArrayRef<std::string> Inputs, StringRef Out,
                   function_ref<void(Error)> Warn);

/// All of corpus/, and what was reached.
Error mergeGuidance(ArrayRef<std::string> Inputs, StringRef Out,
                    function_ref<void(Error)> Warn);

} // namespace iselfuzz
