#include "triage/store/Merge.h"

#include "support/Files.h"
#include "triage/store/Generated.h"
#include "triage/store/Join.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

/// Ends the name of a folder that has made way for a better case. It still
/// counts as a finding, until its heir holds all that it knew.
static constexpr StringLiteral AsideSuffix = ".old";

namespace {
/// What one folder holds of a finding.
struct Copy {
  Finding Found;
  const CampaignFolder *Home = nullptr;
  Inventory Files;
};

/// The copies that are alike in all that tells bugs apart. Shards have most of
/// their findings in common, so only one of these is held until their turn.
struct Lookalikes {
  Finding Found;
  /// The first is that of Found.
  SmallVector<const CampaignFolder *, 2> Homes;
};
} // namespace

/// Gives \p Folder the cases and the evidence of \p Source, in one step.
static Error replicate(const Copy &Source, const std::string &Folder) {
  std::string Draft = Folder + ".tmp";
  std::ignore = sys::fs::remove_directories(Draft);
  SmallVector<StringRef> Names{FindingRecordFile};
  append_range(Names, make_first_range(Source.Files.Standard));
  for (StringRef Name : Names)
    if (Error Failure = copyFile(joinPath(Source.Files.Folder, Name),
                                 joinPath(Draft, Name)))
      return Failure;
  std::error_code Problem = sys::fs::rename(Draft, Folder);
  return Problem ? createFileError(Folder, Problem) : Error::success();
}

/// The earliest copy's id comes first: people may have written it down.
static auto seniority(const Finding &Found) {
  StringRef Id = Found.Id;
  while (Id.consume_back(AsideSuffix)) {
  }
  int64_t First = Found.firstTime();
  return std::tuple(First ? First : INT64_MAX, Id, Found.Name.str());
}

/// All that seniority and isSameBug look at.
static std::string looksOf(const Finding &Found) {
  const Judgement &Seen = Found.best().Seen;
  std::string Looks =
      formatv("{0}/{1}\n{2}\n{3}\n{4}", Found.Id, Found.firstTime(),
              Seen.blame().Pass, Seen.UnknownOpcode, Found.Name.str());
  for (const Signature &Alias : Found.Aliases)
    Looks += '\n' + Alias.str();
  return Looks;
}

/// The copies that are the same bug, directly or through others.
/// The groups, and the copies in each, are in order of seniority.
static std::vector<std::vector<Lookalikes *>>
groupCopies(std::map<std::string, Lookalikes> &ByLooks) {
  std::multimap<decltype(seniority(Finding())), Lookalikes *> BySeniority;
  for (Lookalikes &Stored : make_second_range(ByLooks))
    BySeniority.emplace(seniority(Stored.Found), &Stored);
  auto Sorted = to_vector(make_second_range(BySeniority));

  // Thousands may share an alias, but that alone makes no two the same.
  IntEqClasses Classes(Sorted.size());
  StringMap<SmallVector<unsigned>> Owners;
  for (auto [Index, Stored] : enumerate(Sorted)) {
    SmallVector<unsigned> &Namesakes = Owners[Stored->Found.Name.str()];
    Namesakes.push_back(Index);
    Classes.join(Index, Namesakes.front());
  }
  for (auto [Index, Stored] : enumerate(Sorted))
    for (const Signature &Alias : Stored->Found.Aliases)
      for (unsigned Other : Owners.lookup(Alias.str()))
        if (Classes.findLeader(Index) != Classes.findLeader(Other) &&
            isSameBug(Stored->Found, Sorted[Other]->Found))
          Classes.join(Index, Other);
  Classes.compress();
  std::vector<std::vector<Lookalikes *>> Groups(Classes.getNumClasses());
  for (auto [Index, Stored] : enumerate(Sorted))
    Groups[Classes[Index]].push_back(Stored);
  return Groups;
}

static Expected<std::vector<Copy>> loadCopies(ArrayRef<Lookalikes *> Group) {
  std::vector<Copy> Copies;
  for (const Lookalikes *Alike : Group)
    for (const CampaignFolder *Home : Alike->Homes) {
      std::string Folder = Home->pathOf(Alike->Found);
      Copy &Stored = Copies.emplace_back(Copy{Alike->Found, Home, {}});
      if (Home != Alike->Homes.front())
        if (Error Failure = loadFinding(Folder).moveInto(Stored.Found))
          return Failure;
      Stored.Found.Id = Alike->Found.Id;
      if (Error Failure = Inventory::take(Folder).moveInto(Stored.Files))
        return Failure;
    }
  return Copies;
}

/// The senior copy's, with an "x" for each other finding, damaged or not, that
/// is in the way. An earlier merge's choice stands, though the way be clear
/// now.
static std::string chooseId(ArrayRef<Copy> Group, const CampaignFolder &Out) {
  Finding Named{.Id =
                    std::get<StringRef>(seniority(Group.front().Found)).str()};
  for (const Copy &Stored : Group)
    if (StringRef Id = Stored.Found.Id; Stored.Home == &Out &&
                                        Id.consume_front(Named.Id) &&
                                        Id.ltrim('x').empty())
      return Stored.Found.Id;
  while (sys::fs::exists(Out.pathOf(Named)))
    Named.Id += "x";
  return Named.Id;
}

/// Leaves \p Out with one finding for \p Group. At every step it holds all that
/// it held before.
static Error storeGroup(MutableArrayRef<Copy> Group,
                        const CampaignFolder &Out) {
  std::string Id = chooseId(Group, Out);
  // Of two cases or files that are alike, the output's own has the place.
  stable_sort(Group, [&](const Copy &A, const Copy &B) {
    return std::forward_as_tuple(A.Home != &Out, A.Files.Users,
                                 A.Files.Standard) <
           std::forward_as_tuple(B.Home != &Out, B.Files.Users,
                                 B.Files.Standard);
  });
  SmallVector<Rival> Rivals;
  for (const Copy &Stored : Group)
    Rivals.push_back(
        {&Stored.Found, Stored.Files.HasEdits, Stored.Files.Standard.size()});
  auto [Joined, Winner] = joinFindings(Rivals);
  const Copy &Best = Group[Winner];
  Joined.Id = Id;
  std::string Folder = Out.pathOf(Joined);
  auto Occupant = [&] {
    return find_if(Group, [&](const Copy &Stored) {
      return Stored.Home == &Out && Stored.Found.Id == Id;
    });
  };

  // Network file systems cannot exchange two folders in one step.
  if (Copy *Old = Occupant();
      Old != Group.end() && Old->Files.Standard != Best.Files.Standard) {
    while (sys::fs::exists(Out.pathOf(Old->Found)))
      Old->Found.Id += AsideSuffix;
    Old->Files.Folder = Out.pathOf(Old->Found);
    if (std::error_code Problem = sys::fs::rename(Folder, Old->Files.Folder))
      return createFileError(Folder, Problem);
  }
  if (Occupant() == Group.end())
    if (Error Failure = replicate(Best, Folder))
      return Failure;
  if (Error Failure = Out.saveRecord(Joined))
    return Failure;
  for (const Copy &Stored : Group) {
    Error Failure = Stored.Home == &Out && Stored.Found.Id != Joined.Id
                        ? Out.retire(Stored.Found, Joined)
                        : carryUsersFiles(Stored.Files, Folder);
    if (Failure)
      return Failure;
  }
  return Error::success();
}

/// A folder may have been copied while its run went on.
static auto progressOf(const RunRecord &Run) {
  return std::tuple(Run.Finished, Run.Seconds,
                    formatv("{0}", toJSON(Run)).str());
}

Expected<MergeResult> mergeFolders(ArrayRef<std::string> Inputs, StringRef Out,
                                   CampaignFolder::DamageHandler OnDamage,
                                   MergeStep Rest) {
  using Access = CampaignFolder::Access;
  // The inputs first, so that a bad one leaves no empty output behind.
  std::vector<std::unique_ptr<CampaignFolder>> Folders;
  for (const std::string &Input : Inputs) {
    if (Error Failure = CampaignFolder::open(Input, Access::Read)
                            .moveInto(Folders.emplace_back()))
      return Failure;
    if (sys::fs::equivalent(Input, Out))
      Folders.pop_back();
  }
  if (Error Failure = CampaignFolder::open(Out, Access::Create)
                          .moveInto(Folders.emplace_back()))
    return Failure;

  std::map<std::string, Lookalikes> ByLooks;
  std::map<std::string, RunRecord> Runs;
  for (const auto &Folder : Folders) {
    for (Finding &Found : Folder->loadFindings(OnDamage)) {
      Lookalikes &Alike = ByLooks[looksOf(Found)];
      if (Alike.Homes.empty())
        Alike.Found = std::move(Found);
      Alike.Homes.push_back(Folder.get());
    }
    for (const RunRecord &Run : Folder->loadRuns(OnDamage))
      if (auto [Kept, IsNew] = Runs.try_emplace(Run.Id, Run);
          !IsNew && progressOf(Kept->second) < progressOf(Run))
        Kept->second = Run;
  }
  for (const auto &[Id, Run] : Runs)
    if (Error Failure = Folders.back()->save(Run))
      return Failure;
  std::vector<std::vector<Lookalikes *>> Groups = groupCopies(ByLooks);
  for (ArrayRef<Lookalikes *> Group : Groups) {
    Expected<std::vector<Copy>> Copies = loadCopies(Group);
    if (!Copies)
      return Copies.takeError();
    if (Error Failure = storeGroup(*Copies, *Folders.back()))
      return Failure;
  }
  std::vector<std::string> Others;
  for (const auto &Folder : drop_end(Folders))
    Others.push_back(Folder->Path);
  if (Rest)
    if (Error Failure = Rest(Others, *Folders.back()))
      return Failure;
  return MergeResult{Groups.size(), Runs.size()};
}

} // namespace iselfuzz
