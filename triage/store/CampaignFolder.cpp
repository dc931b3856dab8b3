#include "triage/store/CampaignFolder.h"

#include "support/Files.h"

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
  if (*Format != FolderFormat)
    return createStringError(
        formatv("{0}: has format {1}, but this release reads format {2}", Path,
                *Format, FolderFormat));
  return Record;
}

template <typename T> static Expected<T> readAs(const std::string &Path) {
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
  if (Error Failure =
          IsNew ? createFolder(Path) : readRecord(Marker).takeError())
    return Failure;
  if (Mode == Access::Read)
    return Folder;
  if (Error Failure = Folder->lock())
    return Failure;
  for (StringRef Part : {"findings", "runs"})
    if (Error Failure = createFolder(joinPath(Path, Part)))
      return Failure;
  if (IsNew)
    if (Error Failure = writeRecord(Marker, json::Object()))
      return Failure;
  return Folder;
}

CampaignFolder::~CampaignFolder() {
  if (LockFile >= 0)
    close(LockFile);
}

static std::string casePath(StringRef Folder, StringRef Stem,
                            const FailingCase &Failing) {
  return joinPath(Folder, Stem + Failing.Case.extension());
}

Expected<Finding> loadFinding(StringRef Folder) {
  Expected<Finding> Read = readAs<Finding>(joinPath(Folder, FindingRecordFile));
  if (!Read)
    return Read;
  auto ReadCase = [&](StringRef Stem, FailingCase &Failing) -> Error {
    std::string Path = casePath(Folder, Stem, Failing);
    if (Error Failure = readTextFile(Path).moveInto(Failing.Case.Text))
      return Failure;
    return Failing.Case.Text.empty() ? createStringError(Path + ": is empty")
                                     : Error::success();
  };
  if (Error Failure = ReadCase("original", Read->Original))
    return Failure;
  if (Read->Reduced)
    if (Error Failure = ReadCase("reduced", *Read->Reduced))
      return Failure;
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
  std::vector<RunRecord> All =
      loadAll<RunRecord>(joinPath(Path, "runs"), readAs<RunRecord>, OnDamage);
  sort(All, [](const RunRecord &A, const RunRecord &B) {
    return std::tie(A.StartTime, A.Id) < std::tie(B.StartTime, B.Id);
  });
  return All;
}

std::string CampaignFolder::pathOf(const Finding &Stored) const {
  return joinPath(joinPath(Path, "findings"), Stored.Id);
}

/// The record goes last: it is what makes the cases count.
Error saveReducedCase(StringRef Folder, const Finding &Stored) {
  if (Stored.Reduced)
    if (Error Failure = writeFile(casePath(Folder, "reduced", *Stored.Reduced),
                                  Stored.Reduced->Case.Text))
      return Failure;
  return saveFindingRecord(Folder, Stored);
}

static Error writeFinding(StringRef Folder, const Finding &Stored) {
  if (Error Failure = writeFile(casePath(Folder, "original", Stored.Original),
                                Stored.Original.Case.Text))
    return Failure;
  return saveReducedCase(Folder, Stored);
}

Error CampaignFolder::save(const Finding &Stored) const {
  std::string Folder = pathOf(Stored);
  if (sys::fs::exists(Folder))
    return writeFinding(Folder, Stored);
  std::string Draft = Folder + ".tmp";
  Error Failure = createFolder(Draft);
  if (!Failure)
    Failure = writeFinding(Draft, Stored);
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

Error CampaignFolder::remove(const Finding &Stored) const {
  std::string Folder = pathOf(Stored), Doomed = Folder + ".tmp";
  std::ignore = sys::fs::remove_directories(Doomed);
  if (std::error_code Failure = sys::fs::rename(Folder, Doomed))
    return createFileError(Folder, Failure);
  std::ignore = sys::fs::remove_directories(Doomed);
  return Error::success();
}

Error CampaignFolder::save(const RunRecord &Run) const {
  return writeRecord(joinPath(joinPath(Path, "runs"), Run.Id + ".json"), Run);
}

bool isStoredIn(StringRef Folder, StringRef Path) {
  static constexpr StringLiteral Parts[] = {
      MarkerFile, ".lock", "findings", "runs", "corpus", "guidance", "engines"};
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
