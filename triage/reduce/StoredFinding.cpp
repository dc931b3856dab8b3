#include "triage/reduce/StoredFinding.h"

#include "support/Files.h"
#include "triage/evidence/Evidence.h"
#include "triage/signature/Variant.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace iselfuzz {

Expected<StoredFinding> StoredFinding::open(StringRef Folder) {
  using Access = CampaignFolder::Access;
  SmallString<128> Real;
  if (std::error_code Failure = sys::fs::real_path(Folder, Real))
    return createFileError(Folder, Failure);
  if (expectedToOptional(CampaignFolder::open(Folder, Access::Read)))
    return createStringError(Folder + ": is a campaign's folder; name one of "
                                      "the folders in its findings/");
  StoredFinding Stored;
  Stored.Folder = Folder;
  Stored.Name = sys::path::filename(Real);
  StringRef Outer = sys::path::parent_path(sys::path::parent_path(Real));
  if (expectedToOptional(CampaignFolder::open(Outer, Access::Read)))
    if (Error Failure = CampaignFolder::open(Outer, Access::Write)
                            .moveInto(Stored.Campaign))
      return Failure;
  if (Error Failure = loadFinding(Folder).moveInto(Stored.Found))
    return Failure;
  return Stored;
}

std::string StoredFinding::bestPath() const {
  return joinPath(Folder, Found.bestFile());
}

Error StoredFinding::keep(const FailingCase &Best) {
  Found.Reduced = Best;
  Found.markFailing();
  return saveFinding(Folder, Found);
}

std::string StoredFinding::otherWith(const Signature &BugName) const {
  if (Campaign)
    for (const Finding &Other : Campaign->loadFindings(consumeError))
      if (Other.Id != Name && Other.names().contains(BugName))
        return Campaign->pathOf(Other);
  return {};
}

Expected<std::string> StoredFinding::settle(const Reduction &Done,
                                            Judge &TheJudge) {
  // Stopped before the first step: a campaign should still take it up.
  if (!Done.Complete && !Found.Reduced)
    return "";
  Signature BugName = bugName(Done.Best);
  bool IsNew = Done.Complete && BugName != Found.Name;
  std::string Other = IsNew ? otherWith(BugName) : "";
  Found.Reduced = Done.Best;
  if (IsNew && Other.empty())
    Found.nameAfterCase();
  if (Error Failure = keep(Done.Best))
    return Failure;
  if (Error Failure = writeEvidence(Found, Folder, TheJudge))
    return Failure;
  return Other;
}

} // namespace iselfuzz
