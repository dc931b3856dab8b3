// What a campaign knows of coverage and of a patch: what was reached, and the
// cases that are worth mutating. It owns corpus/ and guidance/ in the
// campaign's folder.

#pragma once

#include "fuzzers/aim/TouchedCode.h"
#include "fuzzers/campaign/CampaignPlan.h"
#include "fuzzers/campaign/Journal.h"
#include "fuzzers/campaign/Pool.h"
#include "fuzzers/campaign/Reached.h"
#include "fuzzers/campaign/StoredCorpus.h"
#include "llvm/ADT/StringSet.h"

namespace iselfuzz {

/// A feature set, as indices into CampaignPlan::Targets.
struct Machine {
  size_t Target = 0, Set = 0;
};

/// What steering learns from one program.
struct Feedback {
  /// It did not compile, or compiled wrongly: either hides what else it holds.
  bool Failed = false;
  std::string Complaint;
};

/// What became of one program.
struct Outcome {
  TestCase Case;
  std::vector<std::string> Traits;
  Coverage Reached;
  /// If so, its mutants would mostly find the same again, and slowly.
  bool IsFinding = false;
  /// If so, its mutants would mostly get no further.
  bool FailsToSelect = false;
  std::optional<Feedback> Teaches;
  /// The selectors with which the baseline compiles it differently.
  SmallVector<Selector, 2> ChangedWith;
  /// This depends on timing, so only the journal may decide what follows from
  /// it. The fields above take a compile that timed out for a good one.
  bool TimedOut = false;
  /// What Guide::learn makes of it as a parent. 0 if it is not worth keeping.
  unsigned Worth = 0;
};

/// Not for threads to share: Schedule holds its lock around each call.
class Guide {
public:
  struct Start {
    uint64_t Seed = 0;
    /// Stands for the plan, if the run starts at its seed's first round.
    std::optional<std::string> PlanKey;
  };

  /// Reads the user's cases, the seeds and what \p Folder has stored. What is
  /// damaged goes to \p Warn.
  static Expected<Guide> load(const CampaignPlan &Plan, StringRef Folder,
                              const Start &From,
                              function_ref<void(Error)> Warn);

  Pool &pool(Machine Where, CaseKind Kind) {
    return Pools[Where.Target][Where.Set][to_underlying(Kind)];
  }

  struct Yield {
    unsigned Gain = 0;
    /// 0 if later rounds must not depend on timing.
    unsigned Microseconds = 0;
  };
  /// Sets the worth of each of a round's programs. Give \p Round if later
  /// rounds will depend on this. Outcome::TimedOut is then changed to what the
  /// journal says.
  Yield learn(std::optional<uint64_t> Round, StringRef TargetName,
              MutableArrayRef<Outcome> Outcomes, double Seconds);

  /// Keeps \p Good, which has some worth, as a parent.
  void keep(Machine Where, unsigned OptLevel, Outcome &Good);

  const ReachedSet &reached() const { return Reached; }
  /// What RunRecord::Reached holds. Empty with an external llc.
  std::map<std::string, uint64_t> counts() const;

  /// What was reached takes long to write, so that waits for \p Everything.
  Error save(bool Everything);

  Probing Probes = Probing::None;
  TouchedCode Touched;
  /// Whether the baseline differs on so many programs that a difference tells
  /// nothing, as between two releases. Coverage then guides as without one.
  bool ChangesAreCommon = false;
  /// A round learns from those that are this far back, which have all but
  /// always ended. Learning from whichever had ended would depend on timing.
  unsigned Lag = 0;
  /// The user's own cases, for each target.
  std::vector<std::vector<SharedCase>> Imports;

private:
  Guide(const CampaignPlan &Plan, StringRef Folder);
  Error loadImports(Worker &Host, function_ref<void(Error)> Warn);
  void loadSeeds(Worker &Host, function_ref<void(Error)> Warn);
  void startProbes(Worker &Host, function_ref<void(Error)> Warn);
  Error loadStored(const Start &From, function_ref<void(Error)> Warn);
  void openCorpora(function_ref<void(Error)> Warn);
  std::vector<std::string> chooseStored(uint64_t Seed) const;
  std::string journalPath(const Start &From) const;
  void addToAllSets(size_t Target, const SharedCase &Case);
  unsigned gainOf(const Outcome &Judged, StringRef TargetName);
  bool generates(CaseKind Kind) const;
  CorpusLayout corpusOf(size_t Target) const;

  const CampaignPlan &Plan;
  const std::string Folder;
  std::vector<std::vector<std::array<Pool, 2>>> Pools;
  ReachedSet Reached;
  /// The traits of the programs that the patch has changed.
  StringSet<> ChangedTraits;
  std::optional<Journal> Decisions;
  /// By their folders, which two targets may share.
  std::map<std::string, StoredCorpus> Corpora;
  StringSet<> JournalParents;
  uint64_t Kept = 0;
};

} // namespace iselfuzz
