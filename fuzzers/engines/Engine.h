// How `iselfuzz run` starts each fuzzing engine.

#pragma once

#include "support/LLVM.h"

#include <string>
#include <vector>

namespace iselfuzz {

/// One of the processes of an engine, which share their folders.
struct EngineJob {
  unsigned Index = 0;
  /// Never zero, which libFuzzer takes for none.
  uint32_t Seed = 1;
  /// The inputs to start from, and a folder for the engine's own files.
  std::string Corpus, Scratch;
};

struct EngineCommand {
  std::vector<std::string> Arguments, Environment;
};

struct Engine {
  StringLiteral Name;
  /// The error says what is not installed.
  Expected<EngineCommand> (*CommandFor)(const EngineJob &Job);
  /// The folders in which the engine has kept inputs, other than the corpus.
  std::vector<std::string> (*QueuesIn)(StringRef Scratch);
};

/// The engine that --engine calls \p Name, if it is installed.
Expected<const Engine *> findEngine(StringRef Name);

} // namespace iselfuzz
