// Each choice below takes the least or the greatest of what the copies of a
// finding say, so that neither order nor repetition can matter.

#include "triage/store/Merge.h"

#include "support/Files.h"
#include "triage/store/Generated.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/VersionTuple.h"

namespace iselfuzz {

/// Ends the name of a folder that has made way for a better case. It still
/// counts as a finding, until its heir holds all that it knew.
static constexpr StringLiteral AsideSuffix = ".old";

namespace {
/// What one folder holds of a finding.
struct Copy {
  Finding Found;
  const CampaignFolder *Home = nullptr;
  /// Taken when its turn comes.
  Inventory Files;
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
static auto seniority(const Copy &Stored) {
  StringRef Id = Stored.Found.Id;
  while (Id.consume_back(AsideSuffix)) {
  }
  int64_t First = Stored.Found.firstTime();
  return std::tuple(First ? First : INT64_MAX, Id, Stored.Found.name());
}

/// The copies that share a name, directly or through others.
/// The groups, and the copies in each, are in order of seniority.
static std::vector<std::vector<Copy>> groupCopies(std::vector<Copy> Copies) {
  sort(Copies, [](const Copy &A, const Copy &B) {
    return seniority(A) < seniority(B);
  });
  IntEqClasses Classes(Copies.size());
  StringMap<unsigned> FirstWith;
  for (auto [Index, Stored] : enumerate(Copies))
    for (const std::string &Name : Stored.Found.names())
      Classes.join(Index, FirstWith.insert({Name, Index}).first->second);
  Classes.compress();
  std::vector<std::vector<Copy>> Groups(Classes.getNumClasses());
  for (auto [Index, Stored] : enumerate(Copies))
    Groups[Classes[Index]].push_back(std::move(Stored));
  return Groups;
}

static bool isFixed(const Copy &Stored) {
  return Stored.Found.Status == FindingStatus::Fixed;
}

/// Whether \p Fixed has seen the very cases of \p Failing pass since they last
/// failed.
static bool clears(const Finding &Fixed, const Finding &Failing) {
  auto IsJudged = [&](const FailingCase &Its) {
    return Its.Case.Text == Fixed.Original.Case.Text ||
           Its.Case.Text == Fixed.best().Case.Text;
  };
  return IsJudged(Failing.Original) && IsJudged(Failing.best()) &&
         std::pair(Failing.CheckedTime, Failing.Status) <
             std::pair(Fixed.CheckedTime, Fixed.Status);
}

/// The copies that may still fail, or else the fixed ones.
static SmallVector<const Copy *> currentCopies(ArrayRef<Copy> Group) {
  SmallVector<const Copy *> Failing, Fixed;
  for (const Copy &Stored : Group)
    (isFixed(Stored) ? Fixed : Failing).push_back(&Stored);
  erase_if(Failing, [&](const Copy *Stored) {
    return any_of(Fixed, [&](const Copy *Other) {
      return clears(Other->Found, Stored->Found);
    });
  });
  return Failing.empty() ? Fixed : Failing;
}

/// \p FixTime is when any copy was last marked fixed, if one is.
static bool failsSince(const Finding &Found, std::optional<int64_t> FixTime) {
  return FixTime && Found.Status != FindingStatus::Fixed &&
         Found.CheckedTime > *FixTime * std::micro::den;
}

/// The copy whose case and evidence are kept. The case of a finding that is
/// back must be one that fails, however small another is.
static const Copy &bestCopy(ArrayRef<const Copy *> Current,
                            std::optional<int64_t> FixTime,
                            const CampaignFolder &Out) {
  auto Merit = [&](const Copy &Stored) {
    const Finding &Found = Stored.Found;
    VersionTuple Version;
    std::ignore =
        Version.tryParse(StringRef(Found.LLVMVersion).take_while([](char C) {
          return StringRef("0123456789.").contains(C);
        }));
    json::Value TieBreak =
        json::Array{Found.name(),    Found.Original,    Found.Reduced,
                    Found.Generator, Found.LLVMVersion, Found.LLVMRevision};
    return std::tuple(failsSince(Found, FixTime), Stored.Files.HasEdits,
                      Found.Reduced.has_value(),
                      -int64_t(countInstructions(Found.best().Case)),
                      -std::ssize(Found.best().Case.Text),
                      Stored.Files.Standard.size(), Version,
                      formatv("{0}", TieBreak).str(), Stored.Home == &Out,
                      Stored.Files.Standard);
  };
  return **max_element(Current, [&](const Copy *A, const Copy *B) {
    return Merit(*A) < Merit(*B);
  });
}

/// The joined finding, and the copy that has its files.
static std::pair<Finding, const Copy *> join(ArrayRef<Copy> Group,
                                             const CampaignFolder &Out) {
  std::optional<int64_t> FixTime;
  for (const Copy &Stored : make_filter_range(Group, isFixed))
    FixTime = std::max(FixTime.value_or(0), Stored.Found.StatusTime);
  SmallVector<const Copy *> Current = currentCopies(Group);
  const Copy &Best = bestCopy(Current, FixTime, Out);
  Finding Joined = Best.Found;
  std::pair Latest(Joined.StatusTime, Joined.Status);
  for (const Copy *Stored : Current) {
    const Finding &Found = Stored->Found;
    Joined.CheckedTime = std::max(Joined.CheckedTime, Found.CheckedTime);
    Latest = std::max(Latest, {Found.StatusTime, Found.Status});
    // A folder that never heard of the fix has met the bug since.
    if (failsSince(Found, FixTime) && Found.StatusTime < *FixTime)
      Latest = std::max(
          Latest, {Found.CheckedTime / std::micro::den, FindingStatus::Back});
  }
  std::tie(Joined.StatusTime, Joined.Status) = Latest;
  for (const Copy &Stored : Group)
    Joined.addHistory(Stored.Found);
  return {std::move(Joined), &Best};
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
    if (Error Failure = Inventory::take(Stored.Home->pathOf(Stored.Found))
                            .moveInto(Stored.Files))
      return Failure;
  auto [Joined, Best] = join(Group, Out);

  auto Occupant = [&] {
    return find_if(Group, [&](const Copy &Stored) {
      return Stored.Home == &Out && Stored.Found.Id == Joined.Id;
    });
  };
  Joined.Id = chooseId(Group, Out);
  std::string Folder = Out.pathOf(Joined);

  // Network file systems cannot exchange two folders in one step.
  if (Copy *Old = Occupant();
      Old != Group.end() && Old->Files.Standard != Best->Files.Standard) {
    while (sys::fs::exists(Out.pathOf(Old->Found)))
      Old->Found.Id += AsideSuffix;
    Old->Files.Folder = Out.pathOf(Old->Found);
    if (std::error_code Problem = sys::fs::rename(Folder, Old->Files.Folder))
      return createFileError(Folder, Problem);
  }
  if (Occupant() == Group.end())
    if (Error Failure = replicate(*Best, Folder))
      return Failure;
  if (Error Failure = Out.saveRecord(Joined))
    return Failure;
  // Of two files with one name, the output's own keeps it.
  sort(Group, [&](const Copy &A, const Copy &B) {
    return std::pair(A.Home != &Out, A.Files.Users) <
           std::pair(B.Home != &Out, B.Files.Users);
  });
  for (const Copy &Stored : Group) {
    Error Failure = Stored.Home == &Out && Stored.Found.Id != Joined.Id
                        ? Out.retire(Stored.Found, Joined)
                        : carryUsersFiles(Stored.Files, Folder);
    if (Failure)
      return Failure;
  }
  return Error::success();
}

/// A case's file is named after its text, so one with that name is that case.
static Error addCorpus(const CampaignFolder &From, const CampaignFolder &Out) {
  std::string Corpus = joinPath(From.Path, "corpus");
  if (!sys::fs::exists(Corpus))
    return Error::success();
  std::error_code Problem;
  for (sys::fs::recursive_directory_iterator Entry(Corpus, Problem), End;
       !Problem && Entry != End; Entry.increment(Problem)) {
    const std::string &Path = Entry->path();
    std::string To = joinPath(Out.Path, "corpus" + Path.substr(Corpus.size()));
    if (!sys::fs::exists(To) && sys::fs::is_regular_file(Path) &&
        !Path.ends_with(".tmp"))
      if (Error Failure = copyFile(Path, To))
        return Failure;
  }
  return Problem ? createFileError(Corpus, Problem) : Error::success();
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
  for (const auto &Folder : drop_end(Folders))
    if (Error Failure = addCorpus(*Folder, *Folders.back()))
      return Failure;
  return MergeResult{Groups.size(), Runs.size()};
}

} // namespace iselfuzz
