#include "triage/store/Generated.h"

#include "support/Files.h"
#include "triage/store/Finding.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <filesystem>
#include <mutex>

namespace iselfuzz {

namespace fs = std::filesystem;

/// One thread may write a finding's evidence while another replaces its cases.
static std::mutex WritingLock;

/// By name. A file has two while it is being replaced.
using Digests = std::map<std::string, std::set<std::string>>;

static std::string digestOfText(StringRef Text) {
  return MD5::hash(arrayRefFromStringRef(Text)).digest().str().str();
}

/// Empty if there is no such file. A link is not followed.
static Expected<std::string> digestOfFile(const std::string &Path) {
  std::error_code Problem;
  fs::file_status Status = fs::symlink_status(Path, Problem);
  if (!fs::exists(Status))
    return "";
  if (!fs::is_regular_file(Status))
    return "link to " + fs::read_symlink(Path, Problem).string();
  ErrorOr<MD5::MD5Result> Sum = sys::fs::md5_contents(Path);
  if (!Sum)
    return createFileError(Path, Sum.getError());
  return Sum->digest().str().str();
}

/// Without the list, as in a folder of format 1, every file may be a user's.
static Digests readDigests(StringRef Folder) {
  Digests Listed;
  std::string Text =
      expectedToOptional(readTextFile(joinPath(Folder, DigestsFile)))
          .value_or("");
  for (StringRef Line : split(Text, '\n'))
    if (auto [Digest, Name] = Line.split("  "); !Name.empty())
      Listed[Name.str()].insert(Digest.str());
  return Listed;
}

static Error writeDigests(StringRef Folder, const Digests &Listed) {
  std::string Text;
  for (const auto &[Name, Its] : Listed)
    for (const std::string &Digest : Its)
      Text.append(Digest).append("  ").append(Name).append("\n");
  return writeFile(joinPath(Folder, DigestsFile), Text);
}

/// The first of Path, Path with ".2" before its extension, and so on, that is
/// free or has \p Digest already.
static Expected<std::string> placeFor(StringRef Path, StringRef Digest) {
  StringRef Extension = sys::path::extension(Path);
  std::string Place = Path.str();
  for (unsigned Number = 2;; ++Number) {
    Expected<std::string> There = digestOfFile(Place);
    if (!There)
      return There;
    if (There->empty() || *There == Digest)
      return Place;
    Place = (Path.drop_back(Extension.size()) + "." + Twine(Number) + Extension)
                .str();
  }
}

Error copyFile(const std::string &From, const std::string &To) {
  if (Error Failure = createFolder(sys::path::parent_path(To)))
    return Failure;
  std::string Draft = To + ".00000000.tmp";
  std::ignore = sys::fs::remove(Draft);
  std::error_code Problem;
  fs::copy(From, Draft, fs::copy_options::copy_symlinks, Problem);
  if (!Problem)
    Problem = sys::fs::rename(Draft, To);
  return Problem ? createFileError(From, Problem) : Error::success();
}

static Error copyBeside(const std::string &From, StringRef Digest,
                        StringRef To) {
  Expected<std::string> Place = placeFor(To, Digest);
  if (!Place)
    return Place.takeError();
  return sys::fs::exists(*Place) ? Error::success() : copyFile(From, *Place);
}

/// Whether \p Name is there to be worked on before it is sent to LLVM.
static bool isDraft(StringRef Name) {
  return is_contained({"issue.md", "test.ll", "test.mir"}, Name);
}

/// Adds to \p Writes what it takes to store \p Text as \p Name.
static Error planWrite(StringRef Folder, const std::string &Name,
                       const std::string &Text, IfEdited Policy,
                       Digests &Listed, FolderContents &Writes) {
  std::string Path = joinPath(Folder, Name), Digest;
  if (Error Failure = digestOfFile(Path).moveInto(Digest))
    return Failure;
  bool IsRight = Digest == (Text.empty() ? "" : digestOfText(Text));
  bool IsListed = Listed.contains(Name);
  bool IsUsers = !IsRight && !Digest.empty() &&
                 !(IsListed && Listed[Name].contains(Digest));
  // What is not listed is most likely a reproducer's part of format 1, which
  // must not be left to meet newer parts.
  bool Stays =
      IsUsers && Policy == IfEdited::Stays && (IsListed || isDraft(Name));
  if (Policy == IfEdited::Stays)
    if (Error Failure = planWrite(Folder, Name + ".new", Stays ? Text : "",
                                  IfEdited::MovesAside, Listed, Writes))
      return Failure;
  if (IsRight || Stays)
    return Error::success();
  Writes[Name] = Text;
  if (!Text.empty())
    Listed[Name].insert(digestOfText(Text));
  return IsUsers ? copyBeside(Path, Digest,
                              joinPath(joinPath(Folder, KeptFolder), Name))
                 : Error::success();
}

Error writeGenerated(StringRef Folder, const FolderContents &Files,
                     IfEdited Policy) {
  std::lock_guard Guard(WritingLock);
  if (!sys::fs::exists(Folder))
    return Error::success();
  Digests Listed = readDigests(Folder);
  FolderContents Writes;
  for (const auto &[Name, Text] : Files)
    if (Error Failure = planWrite(Folder, Name, Text, Policy, Listed, Writes))
      return Failure;
  if (Writes.empty())
    return Error::success();
  // The list goes first, so that a kill leaves no file of ours unlisted.
  if (Error Failure = writeDigests(Folder, Listed))
    return Failure;
  for (const auto &[Name, Text] : Writes) {
    std::string Path = joinPath(Folder, Name);
    Listed.erase(Name);
    if (Text.empty()) {
      std::ignore = sys::fs::remove(Path);
      continue;
    }
    Listed[Name] = {digestOfText(Text)};
    if (Error Failure = createFolder(sys::path::parent_path(Path)))
      return Failure;
    if (Error Failure = writeFile(Path, Text, Name.ends_with(".sh")))
      return Failure;
  }
  return writeDigests(Folder, Listed);
}

static bool isStandardName(StringRef Name) {
  static const Regex Standard(
      "^((original|reduced|test|for-llc)\\.(ll|mir)|(caller|older)\\.ll|"
      "(summary|expected|wrong-mir)\\.txt|(wrong|other-selector|driver)\\.s|"
      "(reproduce|bisect)\\.sh|issue\\.md|compiler\\.log|runtime/.*)"
      "(\\.new)?$");
  return Standard.match(Name);
}

Expected<Inventory> Inventory::take(StringRef Folder) {
  static const Regex LeftByAKill("\\.[0-9a-f]{8}\\.tmp$");
  Inventory Held{.Folder = Folder.str()};
  Digests Listed = readDigests(Folder);
  std::error_code Problem;
  for (sys::fs::recursive_directory_iterator
           Entry(Folder, Problem, /*follow_symlinks=*/false),
       End;
       !Problem && Entry != End; Entry.increment(Problem)) {
    std::string Name = Entry->path().substr(Folder.size() + 1), Digest;
    std::error_code Ignored;
    fs::file_status Status = fs::symlink_status(Entry->path(), Ignored);
    if (!(fs::is_regular_file(Status) || fs::is_symlink(Status)) ||
        Name == FindingRecordFile || LeftByAKill.match(Name))
      continue;
    if (Error Failure = digestOfFile(Entry->path()).moveInto(Digest))
      return Failure;
    bool IsListed = Listed.contains(Name);
    if (Name == DigestsFile || IsListed || isStandardName(Name))
      Held.Standard[Name] = Digest;
    if (Name != DigestsFile && !(IsListed && Listed[Name].contains(Digest))) {
      Held.Users[Name] = Digest;
      Held.HasEdits |= IsListed;
    }
  }
  if (Problem)
    return createFileError(Folder, Problem);
  return Held;
}

Error carryUsersFiles(const Inventory &From, StringRef Heir) {
  for (const auto &[Name, Digest] : From.Users) {
    std::string To = joinPath(Heir, Name), There;
    if (Error Failure = digestOfFile(To).moveInto(There))
      return Failure;
    if (There == Digest)
      continue;
    // It is about another case than the heir's own files of such names.
    if (From.Standard.contains(Name))
      To = joinPath(joinPath(Heir, KeptFolder), Name);
    if (Error Failure = copyBeside(joinPath(From.Folder, Name), Digest, To))
      return Failure;
  }
  return Error::success();
}

Error removeFolder(const std::string &Folder) {
  std::lock_guard Guard(WritingLock);
  std::string Doomed = Folder + ".tmp";
  std::ignore = sys::fs::remove_directories(Doomed);
  if (std::error_code Failure = sys::fs::rename(Folder, Doomed))
    return createFileError(Folder, Failure);
  std::ignore = sys::fs::remove_directories(Doomed);
  return Error::success();
}

} // namespace iselfuzz
