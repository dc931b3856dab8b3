// The options that say how to judge a user's file, shared by check and reduce.

#pragma once

#include "cli/TargetOptions.h"
#include "oracles/judge/CaseFile.h"
#include "oracles/judge/WholeFile.h"
#include "triage/signature/FailingCase.h"

namespace iselfuzz {

/// --llc.
class LlcFlag {
public:
  explicit LlcFlag(Command &Owner);
  Expected<Toolchain> toolchain() const;

private:
  ValueOption<std::string> Path;
};

/// --selector and -O.
class PipelineFlags {
public:
  explicit PipelineFlags(Command &Owner);

  /// Both, unless some were asked for.
  std::vector<Selector> selectors() const;
  /// Keeps the feature sets that have one of the selectors, and tells the user
  /// what is lacking. It is an error if none is left, or if \p Tools refuses
  /// the options for llc.
  Error narrow(std::vector<std::vector<TargetSpec>> &Targets,
               const Toolchain &Tools, Worker &Host) const;
  /// Those that were asked for, or else \p Default.
  std::vector<unsigned> levels(ArrayRef<unsigned> Default) const;

private:
  enum class Level { O0, O1, O2, O3 };
  ListOption<Selector> Selectors;
  ListOption<Level> Levels;
};

class CheckFlags {
public:
  explicit CheckFlags(Command &Owner);

  /// Judges each function of the file \p Path on each target, level and
  /// selector that was asked for. \p Report gets them all, failing or not.
  Error checkFile(StringRef Path, Judge &TheJudge,
                  function_ref<void(const FailingCase &)> Report) const;

  /// Finds the mistakes in the flags that no file could mend.
  Error validate(Judge &TheJudge) const;

  LlcFlag Llc;

private:
  Error checkFunction(const FunctionCase &Each, const CaseNote &Note,
                      WholeFile &Source, Judge &TheJudge,
                      function_ref<void(const FailingCase &)> Report) const;

  TargetFlags Targets;
  PipelineFlags Pipelines;
  ValueOption<std::string> FunctionName, Arguments;
  ValueOption<unsigned> InputCount;
};

/// The JSON fields that check and reduce share, for a case from \p File.
json::Object describeChecked(StringRef File, const FailingCase &Checked);

} // namespace iselfuzz
