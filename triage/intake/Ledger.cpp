#include "triage/intake/Ledger.h"

#include "target/ir/TypeNames.h"
#include "triage/signature/Cause.h"
#include "triage/store/Join.h"
#include "triage/store/Sightings.h"

#include "llvm/Support/FileSystem.h"

#include <ctime>

namespace iselfuzz {

/// Its place among those that await reduction.
static std::pair<std::pair<bool, Verdict>, std::string>
turnOf(const Finding &Waiting) {
  return {{!Waiting.isRegression(), Waiting.verdict()}, Waiting.Id};
}

Ledger::Ledger(const CampaignFolder &Folder, std::vector<Finding> Stored,
               std::string RunId, Toolchain Tools)
    : Folder(Folder), RunId(std::move(RunId)), Tools(std::move(Tools)) {
  for (Finding &Known : Stored) {
    index(Known);
    if (!Known.Reduced && !Known.isFixed())
      Unreduced.insert(turnOf(Known));
    else if (!Known.isFixed() && Known.verdict() == Verdict::Miscompile &&
             Known.best().Seen.blame().Basis == Grounds::None)
      Unblamed.emplace(Known.firstTime(), Known.Id);
    ById.emplace(Known.Id, std::move(Known));
  }
}

void Ledger::setOwner(const std::string &Name, const std::string &Id) {
  IdByName[Name] = Id;
  NamesById[Id].insert(Name);
}

void Ledger::uncount(const std::string &Id) {
  auto Old = Counted.find(Id);
  if (Old == Counted.end())
    return;
  if (--Census[Old->second] == 0)
    Census.erase(Old->second);
  Counted.erase(Old);
}

void Ledger::recount(const Finding &Known) {
  uncount(Known.Id);
  if (!Known.isFixed())
    ++Census[Counted[Known.Id] = Known.verdict()];
}

SmallVector<Finding *> Ledger::failingVariantsOf(const Signature &Name) {
  Signature Plain = Name.withoutVariant();
  SmallVector<Finding *> Variants;
  for (const std::string &Id : IdsBySignature[Plain.str()])
    if (auto Known = ById.find(Id);
        Known != ById.end() && !Known->second.isFixed() &&
        Known->second.Name.withoutVariant() == Plain)
      Variants.push_back(&Known->second);
  return Variants;
}

void Ledger::index(const Finding &Known) {
  recount(Known);
  IdsBySignature[Known.Name.withoutVariant().str()].insert(Known.Id);
  setOwner(Known.Name.str(), Known.Id);
  for (const Signature &Name : Known.names()) {
    // The linked LLVM tells a cause, which no such name may stand for.
    if (Name.describesProgram() && !Known.Name.describesProgram() &&
        Tools.isLinked())
      continue;
    if (std::string Text = Name.str(); !IdByName.contains(Text))
      setOwner(Text, Known.Id);
    noteLook(Name, Known.Id);
  }
  noteLook(plainSignatureOf(Known.best()), Known.Id);
}

/// Whether the check gets as far as the selector depends on the rest of a case.
static std::string lookKey(Signature Cause) {
  if (Cause.Cause == SelectorPassName)
    Cause.Cause.clear();
  return Cause.str();
}

void Ledger::noteLook(const Signature &Plain, StringRef Id) {
  if (Plain.Shape && !Plain.Shape->empty())
    LooksByCause[lookKey(Plain.causeAlone())].emplace(*Plain.Shape, Id);
}

Finding *Ledger::findSameBug(const Finding &New) {
  // The owner of its own name comes first.
  std::vector<Signature> Names{New.Name};
  append_range(Names, New.Aliases);
  for (const Signature &Name : Names)
    if (auto Id = IdByName.find(Name.str()); Id != IdByName.end())
      if (Finding &Known = ById.at(Id->second);
          &Known != &New && isSameBug(Known, New) &&
          (Known.isRegression() || !New.isRegression() ||
           Known.Name == New.Name))
        return &Known;
  return nullptr;
}

Ledger::Summary Ledger::summarize(const Finding &Known, StringRef Shape) const {
  bool IsCompared = Compared.contains(Known.Id);
  return {Known.Name,      Shape.str(), Known.count(),
          Known.isFixed(), IsCompared,  IsCompared && Known.isRegression()};
}

FailingCase Ledger::caseOf(const Signature &Name) const {
  std::lock_guard Guard(Lock);
  return ById.at(IdByName.at(Name.str())).best();
}

void Ledger::setCompared(const Signature &Name, const BaselineResult &Before) {
  std::lock_guard Guard(Lock);
  Finding &Known = ById.at(IdByName.at(Name.str()));
  Known.best().Before = Before;
  Compared.insert(Known.Id);
  Unsaved.insert(Known.Id);
}

std::optional<Ledger::Summary> Ledger::find(const Signature &Name) const {
  std::lock_guard Guard(Lock);
  auto Id = IdByName.find(Name.str());
  if (Id == IdByName.end())
    return std::nullopt;
  return summarize(ById.at(Id->second));
}

std::vector<Ledger::Summary> Ledger::withCause(const Signature &Cause) const {
  std::lock_guard Guard(Lock);
  std::vector<Summary> Found;
  for (const auto &[Shape, Id] : LooksByCause.lookup(lookKey(Cause)))
    if (auto Known = ById.find(Id); Known != ById.end() &&
                                    Known->second.Reduced &&
                                    !Known->second.isFixed())
      Found.push_back(summarize(Known->second, Shape));
  return Found;
}

/// The types that the failure itself names, or else those of a tiny case.
static std::set<std::string> typesAtFault(const FailingCase &Failing) {
  std::vector<std::string> Types = typesIn(Failing.Seen.reason());
  if (const Miscompile *Wrong = Failing.Seen.miscompile())
    for (const BlamedStep &Step : Wrong->Blamed.Steps)
      append_range(Types, Step.Types);
  auto IsPointer = [](StringRef Type) { return Type.starts_with("p"); };
  if (all_of(Types, IsPointer) && countInstructions(Failing.Case) <= 3)
    Types = typesIn(Failing.Case.Text);
  erase_if(Types, IsPointer);
  return {Types.begin(), Types.end()};
}

void Ledger::sight(Finding &Known, const FailingCase &Failing, bool Certain) {
  constexpr size_t MaxTypes = 64;
  // Before this run has an entry, which must stay its own.
  if (!Known.Sightings.contains(RunId))
    foldSightings(Known.Sightings, MaxSightings - 1);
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
  Known.markFailing();
}

void Ledger::count(const Signature &Name, const FailingCase &Failing,
                   bool Certain) {
  std::lock_guard Guard(Lock);
  Finding &Known = ById.at(IdByName.at(Name.str()));
  sight(Known, Failing, Certain);
  recount(Known);
}

/// \p Duplicate has just been seen to fail.
Expected<std::optional<Finding>> Ledger::absorb(Finding &Heir,
                                                Finding Duplicate) {
  noteLook(plainSignatureOf(Duplicate.best()), Heir.Id);
  // Unlike copies in two folders, these two have counted different programs.
  SightingsByRun Sum = Heir.Sightings;
  for (const auto &[Run, Seen] : Duplicate.Sightings)
    if (auto [Same, IsNew] = Sum.emplace(Run, Seen); !IsNew)
      Same->second = {Same->second.Count + Seen.Count,
                      std::min(Same->second.FirstTime, Seen.FirstTime)};
  auto Own = Sum.extract(RunId);
  foldSightings(Sum, MaxSightings - 1);
  Sum.insert(std::move(Own));
  // It is the later of the two, whatever the clocks say.
  Duplicate.CheckedTime =
      std::max(Heir.CheckedTime, Heir.StatusTime * std::micro::den);
  Duplicate.markFailing();
  // A case that has its evidence is not changed for one that is only smaller.
  auto [Joined, Winner] = joinFindings(
      {{&Heir, /*IsPinned=*/Heir.Reduced || !Duplicate.Reduced}, {&Duplicate}});
  Joined.Id = Heir.Id;
  Joined.Sightings = std::move(Sum);
  Heir = std::move(Joined);
  Heir.LLVMVersion = Tools.Version;
  Heir.LLVMRevision = Tools.Revision;
  index(Heir);
  if (Winner != 0 && Heir.best().Before)
    Compared.insert(Heir.Id);
  if (Winner == 0) {
    if (Error Failure = Folder.saveRecord(Heir))
      return Failure;
    return std::nullopt;
  }
  if (Heir.Reduced)
    Unreduced.erase(turnOf(Heir));
  else
    Unreduced.insert(turnOf(Heir));
  if (Error Failure = Folder.save(Heir))
    return Failure;
  return Heir;
}

Expected<std::optional<Finding>> Ledger::add(Finding New) {
  std::lock_guard Guard(Lock);
  sight(New, New.best(), /*Certain=*/true);
  Finding *Heir = findSameBug(New);
  std::erase_if(New.Aliases, [&](const Signature &Alias) {
    return Alias == New.Name || IdByName.contains(Alias.str());
  });
  if (Heir)
    return absorb(*Heir, std::move(New));

  SmallVector<Finding *> Variants = failingVariantsOf(New.Name);
  if (Variants.size() >= MaxVariants && !New.isRegression()) {
    sight(**max_element(Variants,
                        [](const Finding *A, const Finding *B) {
                          return A->isOlderThan(*B);
                        }),
          New.best(),
          /*Certain=*/false);
    return std::nullopt;
  }

  New.Id = makeFindingId(New);
  // What is left of a damaged finding is its owner's to look at.
  while (ById.contains(New.Id) || sys::fs::exists(Folder.pathOf(New)))
    New.Id += "x";
  if (Error Failure = Folder.save(New))
    return Failure;
  index(New);
  if (New.best().Before)
    Compared.insert(New.Id);
  if (!New.Reduced)
    Unreduced.insert(turnOf(New));
  return ById[New.Id] = New;
}

std::optional<Finding> Ledger::takeUnreduced(Verdict Mildest) {
  std::lock_guard Guard(Lock);
  while (!Unreduced.empty() &&
         Unreduced.begin()->first <= std::pair(true, Mildest))
    if (auto Known =
            ById.find(Unreduced.extract(Unreduced.begin()).value().second);
        Known != ById.end())
      return Known->second;
  return std::nullopt;
}

std::optional<Finding> Ledger::takeUnblamed() {
  std::lock_guard Guard(Lock);
  while (!Unblamed.empty())
    if (auto Known =
            ById.find(Unblamed.extract(Unblamed.begin()).value().second);
        Known != ById.end())
      return Known->second;
  return std::nullopt;
}

Expected<std::optional<Finding>> Ledger::setBlamed(StringRef Id,
                                                   FailingCase Blamed) {
  std::lock_guard Guard(Lock);
  auto Entry = ById.find(Id);
  if (Entry == ById.end())
    return std::nullopt;
  for (const Signature &Old : Entry->second.names())
    if (Old.describesProgram() && IdByName.lookup(Old.str()) == Id)
      IdByName.erase(Old.str());
  return rename(Entry->second, std::move(Blamed));
}

Expected<std::optional<Finding>> Ledger::setReduced(StringRef Id,
                                                    FailingCase Reduced) {
  std::unique_lock Guard(Lock);
  auto Entry = ById.find(Id);
  // It may have been absorbed meanwhile, or have got another finding's cases.
  if (Entry == ById.end() || Entry->second.Reduced) {
    Guard.unlock();
    Finding Apart{.Original = Reduced, .Reduced = Reduced};
    Apart.nameAfterCase();
    return add(std::move(Apart));
  }
  return rename(Entry->second, std::move(Reduced));
}

Expected<std::optional<Finding>> Ledger::rename(Finding &Known,
                                                FailingCase Reduced) {
  const std::string Id = Known.Id;
  Known.Types.merge(typesAtFault(Reduced));
  Known.Reduced = std::move(Reduced);
  Known.nameAfterCase();
  Known.markFailing();
  if (Finding *Heir = findSameBug(Known)) {
    for (const std::string &Name : std::exchange(NamesById[Id], {}))
      if (IdByName.lookup(Name) == Id)
        setOwner(Name, Heir->Id);
    uncount(Id);
    Finding Duplicate = std::move(ById.extract(Id).mapped());
    Expected<std::optional<Finding>> Stored = absorb(*Heir, Duplicate);
    if (Stored)
      if (Error Failure = Folder.retire(Duplicate, *Heir))
        return Failure;
    return Stored;
  }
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
  return Census;
}

} // namespace iselfuzz
