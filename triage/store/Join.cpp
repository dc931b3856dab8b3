// Each choice below takes the least or the greatest of what the rivals say, so
// that neither order nor repetition can matter.

#include "triage/store/Join.h"

#include "triage/store/Sightings.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/VersionTuple.h"

namespace iselfuzz {

/// The programs of two causes may look alike, so once \p Heir is named by its
/// cause, such a name takes in only what no stage check could have looked at.
static bool hasHadNameOf(const Finding &Heir, const Finding &Other) {
  const Judgement &Seen = Other.best().Seen;
  bool WasWatched = !Seen.blame().Pass.empty() || !Seen.UnknownOpcode.empty();
  return Heir.Aliases.contains(Other.Name) &&
         (Heir.Id == Other.Id || !WasWatched ||
          !Other.Name.describesProgram() || Heir.Name.describesProgram());
}

bool isSameBug(const Finding &A, const Finding &B) {
  return A.Name == B.Name || hasHadNameOf(A, B) || hasHadNameOf(B, A);
}

static bool isSameCompile(const FailingCase &A, const FailingCase &B) {
  return A.Case.Text == B.Case.Text &&
         llcFlags(A.Case, A.options()) == llcFlags(B.Case, B.options());
}

/// Whether \p Fixed has seen the very cases of \p Failing pass since they last
/// failed.
static bool clears(const Finding &Fixed, const Finding &Failing) {
  auto IsJudged = [&](const FailingCase &Its) {
    return isSameCompile(Its, Fixed.Original) ||
           isSameCompile(Its, Fixed.best());
  };
  return IsJudged(Failing.Original) && IsJudged(Failing.best()) &&
         std::pair(Failing.CheckedTime, Failing.Status) <
             std::pair(Fixed.CheckedTime, Fixed.Status);
}

/// The greatest has its cases kept. However small others are, they must be
/// those that passed last, or else have failed since \p Change, the last time
/// that any rival was fixed or came back.
static auto meritOf(const Rival &Each, int64_t Change) {
  const Finding &Found = *Each.Found;
  int64_t Freshness = Found.isFixed()
                          ? Found.CheckedTime
                          : Found.CheckedTime >= Change * std::micro::den;
  VersionTuple Version;
  std::ignore = Version.tryParse(Found.LLVMVersion.substr(
      0, Found.LLVMVersion.find_first_not_of("0123456789.")));
  json::Value TieBreak =
      json::Array{Found.Name,      Found.Original,    Found.Reduced,
                  Found.Generator, Found.LLVMVersion, Found.LLVMRevision};
  return std::tuple(Freshness, Found.isRegression(), Each.IsPinned,
                    Found.Reduced.has_value(),
                    -int64_t(countInstructions(Found.best().Case)),
                    -std::ssize(Found.best().Case.Text), Each.Documents,
                    Version, formatv("{0}", TieBreak).str());
}

/// Doing this twice changes nothing.
static void addHistory(Finding &Heir, const Finding &Other) {
  Heir.Aliases.merge(Other.names());
  Heir.Aliases.erase(Heir.Name);
  Heir.Types.insert(Other.Types.begin(), Other.Types.end());
  Heir.Targets.insert(Other.Targets.begin(), Other.Targets.end());
  for (const auto &[Key, Value] : Other.UsersFields)
    Heir.UsersFields.try_emplace(Key, Value);
}

std::pair<Finding, size_t> joinFindings(ArrayRef<Rival> Rivals) {
  SmallVector<const Rival *> Open, Fixed;
  // The latest change of status. Of two in one second, the return is later.
  std::pair<int64_t, FindingStatus> Change;
  int64_t LastCheck = 0;
  for (const Rival &Each : Rivals) {
    (Each.Found->isFixed() ? Fixed : Open).push_back(&Each);
    Change = std::max(Change, {Each.Found->StatusTime, Each.Found->Status});
    LastCheck = std::max(LastCheck, Each.Found->CheckedTime);
  }
  for (const Rival *Fix : Fixed)
    erase_if(Open, [&](const Rival *Each) {
      return clears(*Fix->Found, *Each->Found);
    });
  const Rival *Best = *max_element(
      Open.empty() ? Fixed : Open, [&](const Rival *A, const Rival *B) {
        return meritOf(*A, Change.first) < meritOf(*B, Change.first);
      });

  Finding Joined = *Best->Found;
  Joined.StatusTime = Change.first;
  if (!Joined.isFixed()) {
    Joined.Status = Change.second;
    Joined.CheckedTime = LastCheck;
    // The fix that one rival has seen does not hold for another's cases.
    if (Change.second == FindingStatus::Fixed) {
      Joined.Status = FindingStatus::Back;
      Joined.StatusTime = std::max(Change.first, LastCheck / std::micro::den);
    }
  }
  SmallVector<const SightingsByRun *> Histories;
  for (const Rival &Each : Rivals) {
    addHistory(Joined, *Each.Found);
    Histories.push_back(&Each.Found->Sightings);
  }
  Joined.Sightings = joinSightings(Histories);
  return {std::move(Joined), Best - Rivals.begin()};
}

} // namespace iselfuzz
