// The findings of a campaign folder while a run adds to them.

#pragma once

#include "triage/store/CampaignFolder.h"

#include <mutex>

namespace iselfuzz {

/// Threads share one. New findings are stored at once, and counts on flush().
class Ledger {
public:
  Ledger(const CampaignFolder &Folder, std::vector<Finding> Stored,
         std::string RunId, Toolchain Tools);

  /// So many findings that still fail may share a signature. A case with yet
  /// another variant is counted with the youngest of them.
  static constexpr unsigned MaxVariants = 16;

  /// What a name alone tells of a finding.
  struct Summary {
    Signature Name;
    std::string Shape;
    uint64_t Count = 0;
    bool Fixed = false;
    /// Whether this run has tried it on its baseline, and with what result.
    bool IsCompared = false, IsRegression = false;
  };
  /// The finding that has \p Name as its own or as an alias. See bugName.
  std::optional<Summary> find(const Signature &Name) const;
  /// The best case of the finding \p Name.
  FailingCase caseOf(const Signature &Name) const;

  /// Stores what this run's baseline made of that case.
  void setCompared(const Signature &Name, const BaselineResult &Before);

  /// The findings that are still failing and have \p Cause, once for each shape
  /// that they were seen with. See causeOf.
  std::vector<Summary> withCause(const Signature &Cause) const;

  /// Counts \p Failing as one more sighting of the finding \p Name. Only a
  /// \p Certain one adds its types, or brings a fixed finding back.
  void count(const Signature &Name, const FailingCase &Failing, bool Certain);

  /// Stores \p New, or joins it to the finding that is the same bug.
  /// Returns the finding whose case is new, if any.
  Expected<std::optional<Finding>> add(Finding New);

  /// The worst finding that awaits reduction, a regression before all others,
  /// which no other caller will get. Nothing if it is milder than \p Mildest.
  std::optional<Finding>
  takeUnreduced(Verdict Mildest = Verdict::SelectionFailure);

  /// Stores \p Reduced for the finding \p Id, which may turn out to be another
  /// one. Returns the finding whose case is new, if any.
  Expected<std::optional<Finding>> setReduced(StringRef Id,
                                              FailingCase Reduced);

  /// The oldest reduced miscompile that was stored without a blame, likewise.
  std::optional<Finding> takeUnblamed();

  /// As setReduced, for its reduced case with the blame.
  Expected<std::optional<Finding>> setBlamed(StringRef Id, FailingCase Blamed);

  Error flush();

  /// Worst first.
  std::vector<Finding> findings() const;
  /// How many there are of each verdict, the fixed left out.
  std::map<Verdict, unsigned> census() const;

  const CampaignFolder &Folder;

private:
  Summary summarize(const Finding &Known, StringRef Shape = "") const;
  Finding *findSameBug(const Finding &New);
  void index(const Finding &Known);
  void setOwner(const std::string &Name, const std::string &Id);
  void recount(const Finding &Known);
  void uncount(const std::string &Id);
  SmallVector<Finding *> failingVariantsOf(const Signature &Name);
  void noteLook(const Signature &Plain, StringRef Id);
  Expected<std::optional<Finding>> rename(Finding &Known, FailingCase Reduced);
  void sight(Finding &Known, const FailingCase &Failing, bool Certain);
  Expected<std::optional<Finding>> absorb(Finding &Heir, Finding Duplicate);

  const std::string RunId;
  const Toolchain Tools;

  mutable std::mutex Lock;
  std::map<std::string, Finding, std::less<>> ById;
  StringMap<std::string> IdByName;
  /// The names that each finding has owned, and the findings that have had each
  /// signature. Either may have changed since.
  StringMap<std::set<std::string>> NamesById, IdsBySignature;
  /// The verdicts of the findings that are not fixed, by id and summed up.
  StringMap<Verdict> Counted;
  std::map<Verdict, unsigned> Census;
  /// The shapes of findings, with their ids, by what a comparison tells of
  /// them.
  StringMap<std::set<std::pair<std::string, std::string>>> LooksByCause;
  std::set<std::pair<int64_t, std::string>> Unblamed;
  std::set<std::pair<std::pair<bool, Verdict>, std::string>> Unreduced;
  std::set<std::string> Unsaved, Compared;
};

} // namespace iselfuzz
