// Counts what check tells, for its progress, its summary and its exit status.

#pragma once

#include "cli/CheckOptions.h"

#include <chrono>
#include <map>

namespace iselfuzz {

class CheckTally {
public:
  CheckTally(size_t Files, bool ShowsProgress)
      : Files(Files), ShowsProgress(ShowsProgress) {}

  void addFile(const FilePlan &Plan);
  void addVerdict(const CheckedCase &Checked);
  void addError() { ++Errors; }

  /// On standard error: a line that is redrawn on a terminal, and ever rarer
  /// lines in a log.
  void showProgress(size_t FilesDone);
  /// Call before other output.
  void clearProgress();

  void printSummary(raw_ostream &OS) const;
  /// Prints nothing unless there was a baseline.
  void printChanges(raw_ostream &OS) const;
  ExitStatus status() const;

private:
  std::string describeVerdicts() const;

  const size_t Files;
  std::map<Verdict, size_t> Verdicts;
  std::optional<ChangeTally> Changes;
  size_t Regressions = 0, LinesPassedOver = 0, FilesLeftOut = 0, Errors = 0;

  const bool ShowsProgress;
  const bool OnTerminal = errs().is_displayed();
  const std::chrono::steady_clock::time_point Start =
      std::chrono::steady_clock::now();
  std::chrono::seconds NextLogLine{10};
  bool IsDrawn = false;
};

} // namespace iselfuzz
