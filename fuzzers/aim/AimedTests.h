// Reads lit tests as the parents of a campaign's mutants.

#pragma once

#include "fuzzers/aim/Patch.h"
#include "fuzzers/mutate/Mutator.h"
#include "oracles/judge/CaseFile.h"
#include "target/compile/RunLines.h"

#include "llvm/ADT/StringMap.h"

namespace iselfuzz {

/// The functions, of any test, that are compiled in one way.
struct TestGroup {
  Configuration Config;
  std::vector<ThemedCase> Cases;
};

class TestReader {
public:
  /// Gives the configurations of a file that is not taken under its RUN lines.
  /// It is told the file's triple, or "".
  using Fallback =
      function_ref<Expected<std::vector<Configuration>>(StringRef)>;

  /// RUN lines count only if there is a \p Given.
  TestReader(std::optional<RunLineOverrides> Given, Fallback Otherwise,
             const Toolchain &Tools, Worker &Host,
             function_ref<void(Error)> Warn)
      : Given(std::move(Given)), Otherwise(Otherwise), Tools(Tools), Host(Host),
        Warn(Warn) {}

  /// Adds the test \p Path, or those under that folder. It is an error if that
  /// gives no function. Files that are left at \p Deadline get a warning.
  Error addPath(const std::string &Path, Clock::time_point Deadline);

  /// Adds the functions that a patch changes in \p Tests, and all of a test in
  /// which it changes none. What cannot be used gets a warning.
  void addPatched(ArrayRef<PatchedTest> Tests, Clock::time_point Deadline);

  std::vector<TestGroup> Groups;

private:
  Error addFile(CaseFile File, ArrayRef<std::string> Preferred, bool IsNamed);
  Expected<std::vector<Configuration>> configurationsOf(const CaseFile &File,
                                                        bool IsNamed);
  void add(Configuration Config, const ThemedCase &Case);
  bool isTooLate(size_t FilesLeft, Clock::time_point Deadline) const;

  const std::optional<RunLineOverrides> Given;
  const Fallback Otherwise;
  const Toolchain &Tools;
  Worker &Host;
  const function_ref<void(Error)> Warn;
  StringMap<size_t> GroupByKey;
};

} // namespace iselfuzz
