// What a campaign is asked to do.

#pragma once

#include "fuzzers/aim/AimedTests.h"
#include "fuzzers/focus/FocusPlan.h"
#include "target/compile/Compiler.h"

namespace iselfuzz {

struct CampaignPlan {
  /// Each target's feature sets.
  std::vector<std::vector<TargetSpec>> Targets;
  std::vector<const Generator *> Generators;
  std::vector<Selector> Selectors;
  /// A level that is listed twice is chosen twice as often.
  std::vector<unsigned> Levels;
  Toolchain Tools;
  /// The compiler before a patch. The run then goes for what the patch changes.
  std::optional<Toolchain> Baseline;
  /// Whether GlobalISel's code is measured against SelectionDAG's.
  bool ComparesSelectors = false;
  /// Folders of the user's own cases, to judge and to mutate.
  std::vector<std::string> Corpora;
  /// Tests whose mutants are judged beside what any generators make.
  std::vector<TestGroup> Tests;
  /// What a patch touches: functions to steer toward, and files that name none.
  std::vector<SourceFunction> Touched;
  std::vector<std::string> OtherTouchedFiles;
  FocusPlan Focused;
  /// Stands for --focus, --only and --leave-out. Empty without them.
  std::string LimitsKey;
  bool WantsGuidance = true;
  /// Where to write every program, if anywhere.
  std::string ProgramFolder;

  /// Without one, an earlier run's seed goes on, or else a fresh one is drawn.
  std::optional<uint64_t> Seed;
  /// Shards count from 1.
  unsigned Shard = 1, Shards = 1;

  /// Whichever is reached first ends the run.
  std::optional<double> Seconds;
  std::optional<uint64_t> Programs;
  unsigned Jobs = 1;

  /// An external llc gives no coverage, but it may differ from a baseline.
  bool isGuided() const {
    return WantsGuidance && (Tools.isLinked() || Baseline);
  }
  /// Whether programs are kept, in the folder too, for their coverage.
  bool followsCoverage() const { return isGuided() && !Baseline; }
  /// The oldest LLVM that must be able to read the programs.
  unsigned oldestVersion() const {
    return std::min(Tools.Major, Baseline ? Baseline->Major : Tools.Major);
  }

  /// Code that this host cannot run is slow to check, and only up to selection.
  /// So its feature set is worth less than any whose code is run.
  double worthOf(size_t Target, size_t Set) const {
    constexpr double WorthIfNotRun = 0.25;
    bool RunsAny = any_of(Targets, [](ArrayRef<TargetSpec> Sets) {
      return any_of(Sets, std::mem_fn(&TargetSpec::isExecuted));
    });
    return RunsAny && !Targets[Target][Set].isExecuted() ? WorthIfNotRun : 1;
  }
};

} // namespace iselfuzz
