// The folder through which `iselfuzz run` and its fuzz targets talk. An engine
// keeps a target's pipes to itself and may kill it at any time, so counts are
// in a file that all have mapped, and each failing case is a file of its own.

#pragma once

#include "fuzzers/engines/EnginePlan.h"
#include "triage/store/RunRecord.h"

#include "llvm/Support/FileSystem.h"

#include <mutex>

namespace iselfuzz {

class Exchange {
public:
  /// For the run, before it starts an engine. \p Plan must outlive the result.
  static Expected<std::unique_ptr<Exchange>> create(const EnginePlan &Plan,
                                                    uint64_t Programs);
  /// For a fuzz target.
  static Expected<std::unique_ptr<Exchange>> open(const EnginePlan &Plan);

  /// Takes one of the run's programs. False if it has none left.
  bool claimProgram();
  /// Takes all that are left, upon which each fuzz target ends its engine.
  void close();
  bool isClosed() const;

  /// Closes the run because a fuzz target cannot go on. AFL++ would start the
  /// target again without a word.
  void fail(StringRef Cause);
  /// The first such failure, if any. Ask once an engine has ended.
  Error failure() const;

  /// Once a program has been judged.
  void countProgram(bool IsDefined);
  /// \p Target is one of the plan's own.
  void count(const TargetSpec &Target, Selector Which, const Judgement &Seen);
  void copyCountsTo(RunRecord &Run) const;

  /// Does nothing if a case of the same signature is still waiting, so that
  /// frequent failures cannot pile up.
  Error post(const FailingCase &Failing);
  /// Removes the worst case that is waiting. Threads may share this.
  Expected<std::optional<FailingCase>> take();

private:
  struct Totals;
  struct SharedTally;

  Exchange(const EnginePlan &Plan, sys::fs::mapped_file_region Counts);
  static size_t countsBytes(const EnginePlan &Plan);
  Totals &totals() const;
  SharedTally &tallyOf(const TargetSpec &Target, Selector Which) const;

  const EnginePlan &Plan;
  const std::string Inbox;
  sys::fs::mapped_file_region Counts;
  std::mutex TakeLock;
};

} // namespace iselfuzz
