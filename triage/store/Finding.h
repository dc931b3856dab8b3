// One cause of failure, as a campaign folder keeps it.

#pragma once

#include "triage/signature/FailingCase.h"
#include "triage/signature/Signature.h"

#include <set>

namespace iselfuzz {

/// What makes a folder a finding's.
inline constexpr StringLiteral FindingRecordFile = "finding.json";

enum class FindingStatus { Failing, Fixed, Back };

inline ArrayRef<StringLiteral> namesOf(FindingStatus) {
  static constexpr StringLiteral Names[] = {"failing", "fixed", "back"};
  return Names;
}

/// What one run saw of a finding. Kept by run, so that merging is idempotent.
struct Sighting {
  uint64_t Count = 0;
  /// When the run first saw it, in seconds since 1970.
  int64_t FirstTime = 0;
};

struct Finding {
  /// The folder's name. It comes from the first name and never changes.
  std::string Id;
  /// See bugName.
  Signature Name;
  /// Other names that it has had: before reduction, or on another LLVM.
  std::set<Signature> Aliases;

  FailingCase Original;
  std::optional<FailingCase> Reduced;
  /// Such as "ir".
  std::string Generator;
  /// Of the LLVM that it last failed on.
  std::string LLVMVersion, LLVMRevision;

  /// The types and the feature sets that it was seen with.
  std::set<std::string> Types, Targets;
  /// By run id.
  std::map<std::string, Sighting> Sightings;

  FindingStatus Status = FindingStatus::Failing;
  /// When it was last fixed or came back, in seconds since 1970, or else 0.
  int64_t StatusTime = 0;
  /// When it was last seen to fail or to pass, in microseconds since 1970.
  int64_t CheckedTime = 0;

  /// What a user has added to the record.
  json::Object UsersFields;

  /// The name and the aliases.
  std::set<Signature> names() const;
  /// Takes the name of best(). The old one becomes an alias.
  void nameAfterCase();

  /// Notes that it fails at this moment. If it was fixed, it is back.
  void markFailing();
  void markFixed();

  bool isFixed() const { return Status == FindingStatus::Fixed; }
  const FailingCase &best() const { return Reduced ? *Reduced : Original; }
  FailingCase &best() { return Reduced ? *Reduced : Original; }
  bool isRegression() const { return best().isRegression(); }
  /// Whether a baseline has shown it to be a regression at or after \p Time.
  bool regressedSince(int64_t Time) const {
    return isRegression() && best().Before->Time >= Time && !isFixed();
  }
  /// The name of best()'s file in the folder, such as "reduced.ll".
  std::string bestFile() const;
  Verdict verdict() const { return best().Seen.verdict(); }
  uint64_t count() const;
  /// When it was first seen, in seconds since 1970.
  int64_t firstTime() const;
  bool isOlderThan(const Finding &Other) const;
};

/// Such as "miscompile-x86_64-gisel-3fa9c2d1".
std::string makeFindingId(const Finding &New);

/// Sorts worst first: regressions, then by verdict, then the default selector,
/// then native types.
void rankFindings(std::vector<Finding> &Findings);

/// The fields "verdict", "title", "signature" and "variant", those of
/// describeBaseline, and \p Others.
json::Object describeFinding(const Finding &Found, json::Object Others);

json::Value toJSON(const Finding &Stored);
/// Leaves the cases' texts empty.
bool fromJSON(const json::Value &Stored, Finding &Read, json::Path Where);
/// Works out what format 1 did not store. \p Read must have its cases' texts.
void upgradeFromFormat1(Finding &Read);

} // namespace iselfuzz
