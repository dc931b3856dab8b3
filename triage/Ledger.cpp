#include "triage/Ledger.h"

#include "triage/Signature.h"
#include "triage/TypeNames.h"

#include "llvm/Support/FileSystem.h"

#include <ctime>

namespace iselfuzz {

Ledger::Ledger(const CampaignFolder &Folder, std::vector<Finding> Stored,
               std::string RunId, Toolchain Tools)
    : Folder(Folder), RunId(std::move(RunId)), Tools(std::move(Tools)) {
  for (Finding &Known : Stored) {
    index(Known);
    if (!Known.Reduced && Known.Status != FindingStatus::Fixed)
      Unreduced.emplace(Known.verdict(), Known.Id);
    ById.emplace(Known.Id, std::move(Known));
  }
}

void Ledger::index(const Finding &Known) {
  IdBySignature[Known.Signature] = Known.Id;
  for (const std::string &Alias : Known.Aliases)
    IdBySignature.try_emplace(Alias, Known.Id);
  for (const std::string &Each :
       concat<const std::string>(ArrayRef(Known.Signature), Known.Aliases))
    if (auto [Cause, Shape] = StringRef(Each).rsplit(" [");
        Shape.consume_back("]") && !Shape.empty())
      ShapesByCause[Cause][Shape.str()] = Each;
}

Finding *Ledger::lookup(StringRef Signature) {
  auto Id = IdBySignature.find(Signature);
  return Id == IdBySignature.end() ? nullptr : &ById.at(Id->second);
}

static Ledger::Summary summarize(const Finding &Known, StringRef Shape = "") {
  return {Known.Signature, Shape.str(), Known.count(),
          Known.Status == FindingStatus::Fixed};
}

std::optional<Ledger::Summary> Ledger::find(StringRef Signature) const {
  std::lock_guard Guard(Lock);
  auto Id = IdBySignature.find(Signature);
  if (Id == IdBySignature.end())
    return std::nullopt;
  return summarize(ById.at(Id->second));
}

std::vector<Ledger::Summary> Ledger::withCause(StringRef Cause) const {
  std::lock_guard Guard(Lock);
  std::vector<Summary> Found;
  for (const auto &[Shape, Signature] : ShapesByCause.lookup(Cause))
    if (const Finding &Known = ById.at(IdBySignature.at(Signature));
        Known.Reduced && Known.Status != FindingStatus::Fixed)
      Found.push_back(summarize(Known, Shape));
  return Found;
}

/// The types that the failure itself names, or else those of a tiny case.
static std::set<std::string> typesAtFault(const FailingCase &Failing) {
  const Judgement &Seen = Failing.Seen;
  std::set<std::string> Types = typesIn(Seen.Reason + "\n" + Seen.Culprit);
  if (Types.empty() && countInstructions(Failing.Case) <= 3)
    return typesIn(Failing.Case.Text);
  return Types;
}

void Ledger::sight(Finding &Known, const FailingCase &Failing, bool Certain) {
  constexpr size_t MaxTypes = 64;
  Sighting &Seen = Known.Sightings[RunId];
  if (Seen.Count++ == 0)
    Seen.FirstTime = std::time(nullptr);
  Unsaved.insert(Known.Id);
  if (!Certain)
    return;
  Known.Targets.insert(Failing.Target.label());
  if (Known.Types.size() < MaxTypes)
    Known.Types.merge(typesAtFault(Failing));
  Known.LLVMVersion = Tools.Version;
  Known.LLVMRevision = Tools.Revision;
  if (Known.Status == FindingStatus::Fixed) {
    Known.Status = FindingStatus::Back;
    Known.StatusTime = std::time(nullptr);
  }
}

void Ledger::count(StringRef Signature, const FailingCase &Failing,
                   bool Certain) {
  std::lock_guard Guard(Lock);
  if (Finding *Known = lookup(Signature))
    sight(*Known, Failing, Certain);
}

Expected<std::optional<Finding>> Ledger::add(Finding New) {
  std::lock_guard Guard(Lock);
  erase_if(New.Aliases, [&](const std::string &Alias) {
    return Alias == New.Signature || IdBySignature.contains(Alias);
  });
  if (Finding *Known = lookup(New.Signature)) {
    Known->Aliases.merge(New.Aliases);
    index(*Known);
    sight(*Known, New.best(), /*Certain=*/true);
    // The stored case passes now, so it no longer shows the finding.
    if (Known->Status != FindingStatus::Back ||
        Known->Sightings[RunId].Count > 1)
      return std::nullopt;
    Known->Original = std::move(New.Original);
    Known->Reduced = std::move(New.Reduced);
    if (!Known->Reduced)
      Unreduced.emplace(Known->verdict(), Known->Id);
    if (Error Failure = Folder.save(*Known))
      return Failure;
    return *Known;
  }

  New.Id = makeFindingId(New.Signature, New.best());
  // What is left of a damaged finding is its owner's to look at.
  while (ById.contains(New.Id) || sys::fs::exists(Folder.pathOf(New)))
    New.Id += "x";
  sight(New, New.best(), /*Certain=*/true);
  Unsaved.erase(New.Id);
  if (Error Failure = Folder.save(New))
    return Failure;
  index(New);
  if (!New.Reduced)
    Unreduced.emplace(New.verdict(), New.Id);
  return ById[New.Id] = New;
}

std::optional<Finding> Ledger::takeUnreduced() {
  std::lock_guard Guard(Lock);
  while (!Unreduced.empty())
    if (auto Known =
            ById.find(Unreduced.extract(Unreduced.begin()).value().second);
        Known != ById.end())
      return Known->second;
  return std::nullopt;
}

/// Gives \p Heir all that is known of \p Duplicate.
static void absorb(Finding &Heir, Finding &Duplicate) {
  Heir.Aliases.insert(Duplicate.Signature);
  Heir.Aliases.merge(Duplicate.Aliases);
  Heir.Targets.merge(Duplicate.Targets);
  for (const auto &[Run, Seen] : Duplicate.Sightings) {
    Sighting &Sum = Heir.Sightings[Run];
    Sum.FirstTime =
        Sum.Count ? std::min(Sum.FirstTime, Seen.FirstTime) : Seen.FirstTime;
    Sum.Count += Seen.Count;
  }
}

Expected<std::optional<Finding>> Ledger::setReduced(StringRef Id,
                                                    FailingCase Reduced) {
  std::lock_guard Guard(Lock);
  auto Entry = ById.find(Id);
  // A finding that is back may be reduced twice at once, and be gone by now.
  if (Entry == ById.end())
    return std::nullopt;
  Finding &Known = Entry->second;
  std::string Signature = signatureOf(Reduced);
  if (Finding *Heir = lookup(Signature); Heir && Heir != &Known) {
    for (auto &Indexed : IdBySignature)
      if (Indexed.second == Id)
        Indexed.second = Heir->Id;
    absorb(*Heir, Known);
    Error Failure = Folder.saveRecord(*Heir);
    if (!Failure)
      Failure = Folder.remove(Known);
    ById.erase(Entry);
    if (Failure)
      return Failure;
    return std::nullopt;
  }
  Known.Aliases.insert(std::exchange(Known.Signature, Signature));
  Known.Aliases.erase(Signature);
  Known.Types.merge(typesAtFault(Reduced));
  Known.Reduced = std::move(Reduced);
  index(Known);
  if (Error Failure = Folder.save(Known))
    return Failure;
  return Known;
}

Error Ledger::flush() {
  std::lock_guard Guard(Lock);
  for (const std::string &Id : std::exchange(Unsaved, {}))
    if (auto Known = ById.find(Id); Known != ById.end())
      if (Error Failure = Folder.saveRecord(Known->second))
        return Failure;
  return Error::success();
}

std::vector<Finding> Ledger::findings() const {
  std::lock_guard Guard(Lock);
  std::vector<Finding> All;
  append_range(All, make_second_range(ById));
  rankFindings(All);
  return All;
}

std::map<Verdict, unsigned> Ledger::census() const {
  std::lock_guard Guard(Lock);
  std::map<Verdict, unsigned> Counts;
  for (const auto &[Id, Known] : ById)
    if (Known.Status != FindingStatus::Fixed)
      ++Counts[Known.verdict()];
  return Counts;
}

} // namespace iselfuzz
