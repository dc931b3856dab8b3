// Each choice below takes the least or the greatest of what the copies of a
// finding say, so that neither order nor repetition can matter.

#include "triage/Merge.h"

#include "support/Files.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/VersionTuple.h"

namespace iselfuzz {

/// Ends the name of a folder that has made way for a better case. It still
/// counts as a finding, until its heir holds all that it knew.
static constexpr StringLiteral AsideSuffix = ".old";

namespace {
struct StoredFile {
  std::string Bytes;
  bool Executable = false;
  bool operator==(const StoredFile &) const = default;
  auto operator<=>(const StoredFile &) const = default;
};
/// By path within a finding's folder.
using StoredFiles = std::map<std::string, StoredFile>;

/// What one folder holds of a finding.
struct Copy {
  Finding Found;
  const CampaignFolder *Home = nullptr;
  /// Filled by readFiles. The cases are among the files, but not the record.
  StoredFiles Files;
  std::string Record;
};
} // namespace

static Error readFiles(Copy &Stored) {
  std::string Folder = Stored.Home->pathOf(Stored.Found);
  std::error_code Problem;
  for (sys::fs::recursive_directory_iterator
           Entry(Folder, Problem, /*follow_symlinks=*/false),
       End;
       !Problem && Entry != End; Entry.increment(Problem)) {
    const std::string &Path = Entry->path();
    std::string Name = Path.substr(Folder.size() + 1), Bytes;
    if (Name.ends_with(".tmp") || !sys::fs::is_regular_file(Path))
      continue;
    if (Error Failure = readFile(Path).moveInto(Bytes))
      return Failure;
    if (Name == FindingRecordFile)
      Stored.Record = std::move(Bytes);
    else
      Stored.Files[Name] = {std::move(Bytes), sys::fs::can_execute(Path)};
  }
  return Problem ? createFileError(Folder, Problem) : Error::success();
}

/// Makes \p Folder a replica of \p Source, in one step.
static Error replicate(const Copy &Source, const std::string &Folder) {
  std::string Draft = Folder + ".tmp";
  std::ignore = sys::fs::remove_directories(Draft);
  StoredFiles Files = Source.Files;
  Files[FindingRecordFile.str()] = {Source.Record};
  for (const auto &[Name, File] : Files) {
    std::string Path = joinPath(Draft, Name);
    if (Error Failure = createFolder(StringRef(Path).rsplit('/').first))
      return Failure;
    if (Error Failure = writeFile(Path, File.Bytes, File.Executable))
      return Failure;
  }
  std::error_code Problem = sys::fs::rename(Draft, Folder);
  return Problem ? createFileError(Folder, Problem) : Error::success();
}

/// The earliest copy's id comes first: people may have written it down.
static auto seniority(const Copy &Stored) {
  StringRef Id = Stored.Found.Id;
  while (Id.consume_back(AsideSuffix)) {
  }
  int64_t First = Stored.Found.firstTime();
  return std::tuple(First ? First : INT64_MAX, Id, Stored.Found.Signature);
}

/// The copies that share a signature or an alias, directly or through others.
/// The groups, and the copies in each, are in order of seniority.
static std::vector<std::vector<Copy>> groupCopies(std::vector<Copy> Copies) {
  sort(Copies, [](const Copy &A, const Copy &B) {
    return seniority(A) < seniority(B);
  });
  IntEqClasses Classes(Copies.size());
  StringMap<unsigned> FirstWith;
  for (auto [Index, Stored] : enumerate(Copies)) {
    auto JoinBy = [&, Index = Index](StringRef Signature) {
      Classes.join(Index, FirstWith.insert({Signature, Index}).first->second);
    };
    JoinBy(Stored.Found.Signature);
    for_each(Stored.Found.Aliases, JoinBy);
  }
  Classes.compress();
  std::vector<std::vector<Copy>> Groups(Classes.getNumClasses());
  for (auto [Index, Stored] : enumerate(Copies))
    Groups[Classes[Index]].push_back(std::move(Stored));
  return Groups;
}

static std::pair<int64_t, FindingStatus> latestStatus(ArrayRef<Copy> Group) {
  std::pair Latest(INT64_MIN, FindingStatus::Failing);
  int64_t LastSeen = INT64_MIN;
  for (const Copy &Stored : Group) {
    const Finding &Found = Stored.Found;
    Latest = std::max(Latest, {Found.StatusTime, Found.Status});
    if (Found.Status != FindingStatus::Fixed)
      for (const auto &[Run, Seen] : Found.Sightings)
        LastSeen = std::max(LastSeen, Seen.FirstTime);
  }
  // A run that never heard of the fix has met the bug since.
  if (Latest.second == FindingStatus::Fixed && LastSeen > Latest.first)
    return {LastSeen, FindingStatus::Back};
  return Latest;
}

/// The copy whose case and evidence are kept. The case of a finding that is
/// back must be one that fails, however small the fixed one is.
static const Copy &bestCopy(ArrayRef<Copy> Group, FindingStatus Status) {
  auto Merit = [&](const Copy &Stored) {
    const Finding &Found = Stored.Found;
    VersionTuple Version;
    std::ignore =
        Version.tryParse(StringRef(Found.LLVMVersion).take_while([](char C) {
          return StringRef("0123456789.").contains(C);
        }));
    json::Value TieBreak =
        json::Array{Found.Signature, Found.Original,    Found.Reduced,
                    Found.Generator, Found.LLVMVersion, Found.LLVMRevision};
    return std::tuple(Found.Status == Status,
                      Found.Status != FindingStatus::Fixed,
                      Found.Reduced.has_value(),
                      -int64_t(countInstructions(Found.best().Case)),
                      -std::ssize(Found.best().Case.Text), Stored.Files.size(),
                      Version, formatv("{0}", TieBreak).str());
  };
  return *max_element(Group, [&](const Copy &A, const Copy &B) {
    auto OfA = Merit(A), OfB = Merit(B);
    return OfA != OfB ? OfA < OfB : A.Files < B.Files;
  });
}

static void addHistory(Finding &Joined, const Finding &Other) {
  Joined.Aliases.insert(Other.Signature);
  Joined.Aliases.insert(Other.Aliases.begin(), Other.Aliases.end());
  Joined.Aliases.erase(Joined.Signature);
  Joined.Types.insert(Other.Types.begin(), Other.Types.end());
  Joined.Targets.insert(Other.Targets.begin(), Other.Targets.end());
  for (const auto &[Run, Seen] : Other.Sightings) {
    Sighting &Kept = Joined.Sightings.emplace(Run, Seen).first->second;
    Kept = {std::max(Kept.Count, Seen.Count),
            std::min(Kept.FirstTime, Seen.FirstTime)};
  }
}

/// The senior copy's, with an "x" for each other finding, damaged or not, that
/// is in the way. An earlier merge's choice stands, though the way be clear
/// now.
static std::string chooseId(ArrayRef<Copy> Group, const CampaignFolder &Out) {
  Finding Named{.Id = std::get<StringRef>(seniority(Group.front())).str()};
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
  for (Copy &Stored : Group)
    if (Error Failure = readFiles(Stored))
      return Failure;
  auto [StatusTime, Status] = latestStatus(Group);
  const Copy &Best = bestCopy(Group, Status);
  Finding Joined = Best.Found;
  Joined.Status = Status;
  Joined.StatusTime = StatusTime;
  for (const Copy &Stored : Group)
    addHistory(Joined, Stored.Found);

  auto Occupant = [&] {
    return find_if(Group, [&](const Copy &Stored) {
      return Stored.Home == &Out && Stored.Found.Id == Joined.Id;
    });
  };
  Joined.Id = chooseId(Group, Out);
  std::string Folder = Out.pathOf(Joined);

  // Network file systems cannot exchange two folders in one step.
  if (Copy *Old = Occupant(); Old != Group.end() && Old->Files != Best.Files) {
    while (sys::fs::exists(Out.pathOf(Old->Found)))
      Old->Found.Id += AsideSuffix;
    if (std::error_code Problem =
            sys::fs::rename(Folder, Out.pathOf(Old->Found)))
      return createFileError(Folder, Problem);
  }
  if (Occupant() == Group.end())
    if (Error Failure = replicate(Best, Folder))
      return Failure;
  if (Error Failure = Out.saveRecord(Joined))
    return Failure;
  for (const Copy &Stored : Group)
    if (Stored.Home == &Out && Stored.Found.Id != Joined.Id)
      if (Error Failure = Out.remove(Stored.Found))
        return Failure;
  return Error::success();
}

/// A folder may have been copied while its run went on.
static auto progressOf(const RunRecord &Run) {
  return std::tuple(Run.Finished, Run.Seconds,
                    formatv("{0}", toJSON(Run)).str());
}

Expected<MergeResult> mergeFolders(ArrayRef<std::string> Inputs, StringRef Out,
                                   CampaignFolder::DamageHandler OnDamage) {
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

  std::vector<Copy> Copies;
  std::map<std::string, RunRecord> Runs;
  for (const auto &Folder : Folders) {
    for (Finding &Found : Folder->loadFindings(OnDamage))
      Copies.push_back({.Found = std::move(Found), .Home = Folder.get()});
    for (const RunRecord &Run : Folder->loadRuns(OnDamage))
      if (auto [Kept, IsNew] = Runs.try_emplace(Run.Id, Run);
          !IsNew && progressOf(Kept->second) < progressOf(Run))
        Kept->second = Run;
  }
  for (const auto &[Id, Run] : Runs)
    if (Error Failure = Folders.back()->save(Run))
      return Failure;
  std::vector<std::vector<Copy>> Groups = groupCopies(std::move(Copies));
  for (std::vector<Copy> &Group : Groups)
    if (Error Failure = storeGroup(Group, *Folders.back()))
      return Failure;
  return MergeResult{Groups.size(), Runs.size()};
}

} // namespace iselfuzz
