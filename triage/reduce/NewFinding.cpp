#include "triage/reduce/NewFinding.h"

#include "triage/evidence/Evidence.h"
#include "triage/intake/Ledger.h"

#include "llvm/Support/FormatVariadic.h"

#include <chrono>

namespace iselfuzz {

/// Sightings are kept by run, under ids that sort as the runs began.
static std::string makeSightingId() {
  using namespace std::chrono;
  auto Now = system_clock::now().time_since_epoch();
  return formatv("{0}-reduce", duration_cast<milliseconds>(Now).count());
}

Expected<Finding> addFinding(const CampaignFolder &Folder,
                             const FailingCase &Given, const Reduction &Done,
                             Judge &TheJudge,
                             CampaignFolder::DamageHandler OnDamage) {
  Finding New{.Original = Given, .Generator = "user"};
  // If it stopped before the first step, a campaign should still take it up.
  if (Done.Complete || Done.Best.fileText() != Given.fileText())
    New.Reduced = Done.Best;
  New.nameAfterCase();

  std::string Id = makeSightingId();
  Ledger Known(Folder, Folder.loadFindings(OnDamage), Id,
               TheJudge.Compile.Tools);
  Expected<std::optional<Finding>> Changed = Known.add(std::move(New));
  if (!Changed)
    return Changed.takeError();
  if (Error Failure = Known.flush())
    return Failure;

  std::vector<Finding> All = Known.findings();
  Finding &Stored = *find_if(
      All, [&](const Finding &Each) { return Each.Sightings.contains(Id); });
  std::string Path = Folder.pathOf(Stored);
  if (*Changed || !hasCurrentEvidence(Stored, Path))
    if (Error Failure = writeEvidence(Stored, Path, TheJudge))
      return Failure;
  return std::move(Stored);
}

} // namespace iselfuzz
