#include "triage/store/CampaignFolder.h"

#include "support/Files.h"
#include "target/compile/CaseNote.h"
#include "triage/store/Generated.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace iselfuzz {

static constexpr StringLiteral MarkerFile = "campaign.json";

static Error writeRecord(const Twine &Path, json::Value Record) {
  (*Record.getAsObject())["format"] = FolderFormat;
  return writeFile(Path, formatv("{0:2}\n", Record).str());
}

static Expected<json::Value> readRecord(const std::string &Path) {
  Expected<std::string> Text = readTextFile(Path);
  if (!Text)
    return Text.takeError();
  Expected<json::Value> Record = json::parse(*Text);
  if (!Record)
    return createFileError(Path, Record.takeError());
  const json::Object *Fields = Record->getAsObject();
  std::optional<int64_t> Format =
      Fields ? Fields->getInteger("format") : std::nullopt;
  if (!Format)
    return createStringError(Path + ": has no format version");
  if (*Format < 1 || *Format > FolderFormat)
    return createStringError(
        formatv("{0}: has format {1}, but this release reads formats 1 to {2}",
                Path, *Format, FolderFormat));
  return Record;
}

static int64_t formatOf(const json::Value &Record) {
  return *Record.getAsObject()->getInteger("format");
}

template <typename T>
static Expected<T> readAs(const std::string &Path, int64_t *Format = nullptr) {
  Expected<json::Value> Record = readRecord(Path);
  if (!Record)
    return Record.takeError();
  T Read;
  json::Path::Root Root("the record");
  if (!fromJSON(*Record, Read, Root))
    return createFileError(Path, Root.getError());
  // Ids become file names when folders are merged.
  if (Read.Id.empty() || Read.Id[0] == '.' || StringRef(Read.Id).contains('/'))
    return createStringError(Path + ": its id is no file name");
  if (Format)
    *Format = formatOf(*Record);
  return Read;
}

Error CampaignFolder::lock() {
  std::string LockPath = joinPath(Path, ".lock");
  LockFile = ::open(LockPath.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (LockFile < 0)
    return createFileError(Path, errnoAsErrorCode());
  // The kernel drops this lock however we end, so it is never stale.
  if (flock(LockFile, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    return createStringError(
        Path + ": another iselfuzz is using this folder; wait for it, or use "
               "another folder and 'iselfuzz merge'");
  return Error::success();
}

Expected<std::unique_ptr<CampaignFolder>> CampaignFolder::open(StringRef Path,
                                                               Access Mode) {
  std::unique_ptr<CampaignFolder> Folder(new CampaignFolder(Path));
  std::string Marker = joinPath(Path, MarkerFile);
  bool IsNew = !sys::fs::exists(Marker);
  if (IsNew && Mode != Access::Create)
    return createStringError(Path + ": not a campaign folder: it has no " +
                             MarkerFile);
  json::Value Record = json::Object{{"format", 0}};
  if (Error Failure =
          IsNew ? createFolder(Path) : readRecord(Marker).moveInto(Record))
    return Failure;
  if (Mode == Access::Read)
    return Folder;
  if (Error Failure = Folder->lock())
    return Failure;
  for (StringRef Part : {"findings", "runs"})
    if (Error Failure = createFolder(joinPath(Path, Part)))
      return Failure;
  // An older release would take two bugs with one signature for one.
  if (formatOf(Record) < FolderFormat)
    if (Error Failure = writeRecord(Marker, Record))
      return Failure;
  return Folder;
}

CampaignFolder::~CampaignFolder() {
  if (LockFile >= 0)
    close(LockFile);
}

static std::string caseFile(StringRef Stem, const FailingCase &Failing) {
  return (Stem + Failing.Case.extension()).str();
}

Expected<Finding> loadFinding(StringRef Folder) {
  int64_t Format = 0;
  Expected<Finding> Read =
      readAs<Finding>(joinPath(Folder, FindingRecordFile), &Format);
  if (!Read)
    return Read;
  auto ReadCase = [&](StringRef Stem, FailingCase &Failing) -> Error {
    std::string Path = joinPath(Folder, caseFile(Stem, Failing));
    if (Error Failure = readTextFile(Path).moveInto(Failing.Case.Text))
      return Failure;
    Failing.Case.Text = withoutNote(Failing.Case.Text).str();
    return Failing.Case.Text.empty() ? createStringError(Path + ": is empty")
                                     : Error::success();
  };
  if (Error Failure = ReadCase("original", Read->Original))
    return Failure;
  if (Read->Reduced)
    if (Error Failure = ReadCase("reduced", *Read->Reduced))
      return Failure;
  if (Format == 1)
    upgradeFromFormat1(*Read);
  return Read;
}

/// Loads each entry of \p Folder, but for the drafts that a kill left behind.
template <typename T>
static std::vector<T>
loadAll(const std::string &Folder,
        function_ref<Expected<T>(const std::string &)> Load,
        CampaignFolder::DamageHandler OnDamage) {
  std::vector<T> All;
  // Archives and git drop empty folders.
  if (!sys::fs::exists(Folder))
    return All;
  auto Paths = listFolder(Folder);
  if (!Paths) {
    OnDamage(Paths.takeError());
    return All;
  }
  for (const std::string &Path : *Paths) {
    StringRef Name = sys::path::filename(Path);
    if (Name.starts_with(".") || Name.ends_with(".tmp"))
      continue;
    if (Expected<T> Read = Load(Path))
      All.push_back(std::move(*Read));
    else
      OnDamage(Read.takeError());
  }
  return All;
}

std::vector<Finding>
CampaignFolder::loadFindings(DamageHandler OnDamage) const {
  std::vector<Finding> All = loadAll<Finding>(
      joinPath(Path, "findings"),
      [](const std::string &Folder) {
        Expected<Finding> Read = loadFinding(Folder);
        if (Read) // Somebody may have given the folder a better name.
          Read->Id = sys::path::filename(Folder);
        return Read;
      },
      OnDamage);
  rankFindings(All);
  return All;
}

std::vector<RunRecord> CampaignFolder::loadRuns(DamageHandler OnDamage) const {
  std::vector<RunRecord> All = loadAll<RunRecord>(
      joinPath(Path, "runs"),
      [](const std::string &File) { return readAs<RunRecord>(File); },
      OnDamage);
  sort(All, [](const RunRecord &A, const RunRecord &B) {
    return std::tie(A.StartTime, A.Id) < std::tie(B.StartTime, B.Id);
  });
  return All;
}

std::string CampaignFolder::pathOf(const Finding &Stored) const {
  return joinPath(joinPath(Path, "findings"), Stored.Id);
}

/// The record goes after the cases, since it is what makes them count.
Error saveFinding(StringRef Folder, const Finding &Stored) {
  FolderContents Cases{
      {caseFile("original", Stored.Original), Stored.Original.fileText()}};
  if (Stored.Reduced)
    Cases[caseFile("reduced", *Stored.Reduced)] = Stored.Reduced->fileText();
  if (Error Failure = writeGenerated(Folder, Cases, IfEdited::MovesAside))
    return Failure;
  if (Error Failure = saveFindingRecord(Folder, Stored))
    return Failure;
  for (const char *Unused :
       {"original.ll", "original.mir", "reduced.ll", "reduced.mir"})
    Cases.try_emplace(Unused);
  return writeGenerated(Folder, Cases, IfEdited::MovesAside);
}

Error CampaignFolder::save(const Finding &Stored) const {
  std::string Folder = pathOf(Stored);
  if (sys::fs::exists(Folder))
    return saveFinding(Folder, Stored);
  std::string Draft = Folder + ".tmp";
  Error Failure = createFolder(Draft);
  if (!Failure)
    Failure = saveFinding(Draft, Stored);
  if (!Failure)
    Failure = errorCodeToError(sys::fs::rename(Draft, Folder));
  if (Failure)
    std::ignore = sys::fs::remove_directories(Draft);
  return Failure;
}

bool isFindingFolder(StringRef Folder) {
  return sys::fs::exists(joinPath(Folder, FindingRecordFile));
}

Error saveFindingRecord(StringRef Folder, const Finding &Stored) {
  return writeRecord(joinPath(Folder, FindingRecordFile), Stored);
}

Error CampaignFolder::saveRecord(const Finding &Stored) const {
  return saveFindingRecord(pathOf(Stored), Stored);
}

Error CampaignFolder::retire(const Finding &Duplicate,
                             const Finding &Heir) const {
  Expected<Inventory> Held = Inventory::take(pathOf(Duplicate));
  if (!Held)
    return Held.takeError();
  if (Error Failure = carryUsersFiles(*Held, pathOf(Heir)))
    return Failure;
  return removeFolder(Held->Folder);
}

static std::string recordPath(StringRef Folder, const RunRecord &Run) {
  return joinPath(joinPath(Folder, "runs"), Run.Id + ".json");
}

Error CampaignFolder::save(const RunRecord &Run) const {
  return writeRecord(recordPath(Path, Run), Run);
}

Error CampaignFolder::saveProgress(const RunRecord &Run) const {
  auto Record = expectedToOptional(readRecord(recordPath(Path, Run)));
  if (!Record)
    return Error::success();
  json::Value Now = Run;
  for (StringRef Key : {"timeline", "resume"})
    (*Record->getAsObject())[Key] = (*Now.getAsObject())[Key];
  return writeRecord(recordPath(Path, Run), std::move(*Record));
}

bool isStoredIn(StringRef Folder, StringRef Path) {
  static constexpr StringLiteral Parts[] = {
      MarkerFile, ".lock",   "findings", "runs",     "corpus",
      "guidance", "engines", KeptFolder, DigestsFile};
  SmallString<128> Real;
  if (sys::fs::real_path(Path, Real) &&
      sys::fs::real_path(joinPath(sys::path::parent_path(Path), "."), Real))
    return false;
  for (StringRef At = Real; !At.empty(); At = sys::path::parent_path(At))
    for (StringRef Part : Parts)
      if (sys::fs::equivalent(At, joinPath(Folder, Part)))
        return true;
  return false;
}

} // namespace iselfuzz
