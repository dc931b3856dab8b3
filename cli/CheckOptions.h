// The options that say how to judge a user's file, shared by check and reduce.

#pragma once

#include "cli/TargetOptions.h"
#include "oracles/judge/CaseFile.h"
#include "oracles/judge/WholeFile.h"
#include "oracles/source/SourceFile.h"
#include "target/compile/RunLines.h"
#include "triage/compare/Baseline.h"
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
  bool namesSelector() const { return !Selectors.empty(); }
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

/// A file as it is compiled for one target.
struct FileOnTarget {
  /// What llc would be given, and the target that it would make of the options.
  TestCase Whole;
  TargetSpec AsGiven;
  /// They differ only in level and selector.
  std::vector<Configuration> Configurations;
  std::vector<FunctionCase> Functions;
  /// Of a C or C++ file.
  ProgramReport Program = {};
};

struct PassedOverLine {
  unsigned Number;
  std::string Why;
};

/// All that is to be judged of one file.
struct FilePlan {
  std::string Path;
  CaseNote Note = {};
  std::vector<FileOnTarget> Targets = {};
  std::vector<PassedOverLine> PassedOver = {};
  /// Each names the file. The other targets can still be judged.
  std::vector<std::string> Errors = {};

  /// Tells the user of the RUN lines that were passed over.
  void printPassedOver() const;
};

struct CheckedCase : FailingCase {
  /// The number of the RUN line that it was compiled for, or 0.
  unsigned RunLine = 0;
  /// Set if there is a baseline.
  std::optional<CodeChange> Change = std::nullopt;
  /// For each yardstick that its code is longer than, the least such case.
  std::vector<WorseCase> Worse = {};
  /// For the main of a C or C++ file.
  ProgramReport Program = {};

  /// A program with undefined behaviour does not pass, even if its IR does.
  void addProgram(const ProgramReport &Report);
};

class CheckFlags {
public:
  explicit CheckFlags(Command &Owner);

  /// Reads the file \p Path, and finds the configurations that the flags, its
  /// note or its RUN lines ask for. If all its calls of llc are passed over, a
  /// file that the user \p Named is taken as one without any, and another is
  /// left out: it would fail on a target that it was not written for.
  FilePlan plan(StringRef Path, bool Named, Judge &TheJudge) const;

  /// Judges \p Each, a function of \p File, in each of its configurations.
  /// \p Report gets them all, failing or not. \p Source is made from \p File.
  Error checkFunction(const FilePlan &Plan, const FileOnTarget &File,
                      const FunctionCase &Each, WholeFile &Source,
                      Judge &TheJudge,
                      function_ref<void(CheckedCase)> Report) const;

  /// Both of those, for all of the file \p Path.
  Error checkFile(StringRef Path, Judge &TheJudge,
                  function_ref<void(CheckedCase)> Report) const;

  /// Finds the mistakes in the flags that no file could mend.
  Error validate(Judge &TheJudge) const;

  LlcFlag Llc;

private:
  Expected<std::vector<Configuration>> configurationsOf(const CaseFile &File,
                                                        bool Named,
                                                        FilePlan &Plan,
                                                        Judge &TheJudge) const;
  Expected<FileOnTarget> split(CaseFile File,
                               std::vector<Configuration> Configurations,
                               Judge &TheJudge) const;
  Error keepWanted(std::vector<FunctionCase> &Functions, StringRef Path) const;
  std::vector<Configuration> configurationsFor(const TargetSpec &Spec,
                                               unsigned DefaultLevel) const;

  // CheckSource.cpp: C and C++ files.
  void planSource(FilePlan &Plan, Judge &TheJudge) const;
  Expected<FileOnTarget> compileSource(StringRef Path, TargetSpec Spec,
                                       Judge &TheJudge) const;

  TargetFlags Targets;
  PipelineFlags Pipelines;
  ValueOption<std::string> FunctionName, Arguments;
  ValueOption<unsigned> InputCount;
  ListOption<std::string> ClangWords;
};

/// The JSON fields that check and reduce share, for a case from \p File that
/// was compiled for the RUN line \p RunLine, if that is not 0.
json::Object describeChecked(StringRef File, const FailingCase &Checked,
                             unsigned RunLine);

} // namespace iselfuzz
