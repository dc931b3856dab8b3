// One finding's folder, in a campaign's folder or not, while it is reduced.

#pragma once

#include "triage/reduce/Reduce.h"
#include "triage/store/CampaignFolder.h"

namespace iselfuzz {

class StoredFinding {
public:
  /// Takes the lock of the campaign that holds \p Folder, if one does.
  static Expected<StoredFinding> open(StringRef Folder);

  const FailingCase &best() const { return Found.best(); }
  std::string bestPath() const;

  /// Stores \p Best as the reduced case, so that a kill does not lose it.
  Error keep(const FailingCase &Best);

  /// Stores the end of a reduction, with its name and its evidence. If
  /// another finding of the campaign has that name, this one keeps its old
  /// one, and the other's path is returned.
  Expected<std::string> settle(const Reduction &Done, Judge &TheJudge);

private:
  StoredFinding() = default;
  std::string otherWith(const Signature &BugName) const;

  std::string Folder, Name;
  std::unique_ptr<CampaignFolder> Campaign;
  Finding Found;
};

} // namespace iselfuzz
