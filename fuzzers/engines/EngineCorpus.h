// The inputs that an engine starts from under `iselfuzz run`, and leaves
// behind.

#pragma once

#include "fuzzers/campaign/StoredCorpus.h"
#include "fuzzers/engines/Engine.h"
#include "fuzzers/engines/EnginePlan.h"

namespace iselfuzz {

/// What its inputs reach is known only to the engine, so a full one is a
/// sample.
CorpusLayout corpusOfEngines();

/// Adds the cases under \p Folders to \p Corpus, for each target of \p Plan.
/// It holds at least one input afterwards, as AFL++ demands.
Error addSeeds(ArrayRef<std::string> Folders, const EnginePlan &Plan,
               StringRef Corpus, function_ref<void(Error)> Warn);

/// Adds the inputs that \p Used has kept in \p Scratch to \p Corpus.
Error harvestQueues(const Engine &Used, StringRef Scratch, StringRef Corpus);

} // namespace iselfuzz
