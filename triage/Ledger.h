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

  /// What a signature alone tells of a finding.
  struct Summary {
    std::string Signature, Shape;
    uint64_t Count = 0;
    bool Fixed = false;
  };
  /// The finding that has \p Signature as its own or as an alias.
  std::optional<Summary> find(StringRef Signature) const;
  /// The findings that are still failing and have \p Cause, once for each shape
  /// that they were seen with. See causeOf.
  std::vector<Summary> withCause(StringRef Cause) const;

  /// Counts \p Failing as one more sighting of the finding \p Signature. Only a
  /// \p Certain one adds its types, or brings a fixed finding back.
  void count(StringRef Signature, const FailingCase &Failing, bool Certain);

  /// Stores \p New, or counts it if its signature is known by now, and gives
  /// that finding its aliases. Returns it as stored, if it was new.
  Expected<std::optional<Finding>> add(Finding New);

  /// The worst finding that awaits reduction, which no other caller will get.
  std::optional<Finding> takeUnreduced();

  /// Stores \p Reduced for the finding \p Id. Returns it as stored, unless it
  /// has turned out to be another one.
  Expected<std::optional<Finding>> setReduced(StringRef Id,
                                              FailingCase Reduced);

  Error flush();

  /// Worst first.
  std::vector<Finding> findings() const;
  /// How many there are of each verdict, the fixed left out.
  std::map<Verdict, unsigned> census() const;

  const CampaignFolder &Folder;

private:
  Finding *lookup(StringRef Signature);
  void index(const Finding &Known);
  void sight(Finding &Known, const FailingCase &Failing, bool Certain);

  const std::string RunId;
  const Toolchain Tools;

  mutable std::mutex Lock;
  std::map<std::string, Finding, std::less<>> ById;
  StringMap<std::string> IdBySignature;
  /// Each shape with the signature that holds it.
  StringMap<std::map<std::string, std::string>> ShapesByCause;
  std::set<std::pair<Verdict, std::string>> Unreduced;
  std::set<std::string> Unsaved;
};

} // namespace iselfuzz
