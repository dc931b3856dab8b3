// Owns every path of a campaign's folder. See docs/reference/findings.md for
// the format.

#pragma once

#include "triage/store/Finding.h"
#include "triage/store/RunRecord.h"

namespace iselfuzz {

/// The version of all that a campaign folder stores. Older ones are read too.
inline constexpr int64_t FolderFormat = 2;

/// Holds no findings in memory, so threads may share one as long as no two save
/// the same finding at once. No write can damage what was stored before it.
class CampaignFolder {
public:
  enum class Access {
    Read,
    /// Takes the folder's lock, and fails if another process has it.
    Write,
    /// The same, and makes the folder if need be.
    Create,
  };
  static Expected<std::unique_ptr<CampaignFolder>> open(StringRef Path,
                                                        Access Mode);
  ~CampaignFolder();

  /// Told of each finding or run that is damaged, and so skipped.
  using DamageHandler = function_ref<void(Error)>;

  /// Worst first.
  std::vector<Finding> loadFindings(DamageHandler OnDamage) const;
  /// Oldest first.
  std::vector<RunRecord> loadRuns(DamageHandler OnDamage) const;

  /// A new finding's folder appears whole or not at all.
  Error save(const Finding &Stored) const;
  /// Rewrites only the record of a finding that was saved before.
  Error saveRecord(const Finding &Stored) const;
  /// Deletes \p Duplicate, once \p Heir has the files that a user put there.
  Error retire(const Finding &Duplicate, const Finding &Heir) const;
  Error save(const RunRecord &Run) const;
  /// Rewrites only its timeline and where it resumes, if it has its own file.
  Error saveProgress(const RunRecord &Run) const;

  std::string pathOf(const Finding &Stored) const;

  const std::string Path;

private:
  explicit CampaignFolder(StringRef Path) : Path(Path) {}
  Error lock();

  int LockFile = -1;
};

/// Reads one finding's folder, wherever it is.
Expected<Finding> loadFinding(StringRef Folder);
/// Rewrites only its record. Hold the lock of any campaign that it lies in.
Error saveFindingRecord(StringRef Folder, const Finding &Stored);
/// The same, and its cases.
Error saveFinding(StringRef Folder, const Finding &Stored);
bool isFindingFolder(StringRef Folder);

/// Whether \p Path, once its links are followed, is or lies in something that
/// the campaign in \p Folder stores.
bool isStoredIn(StringRef Folder, StringRef Path);

} // namespace iselfuzz
