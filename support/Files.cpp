#include "support/Files.h"

#include "support/OwnBackend.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <cerrno>
#include <unistd.h>

namespace iselfuzz {

Expected<std::string> readFile(const Twine &Path, uint64_t MaxBytes) {
  Expected<sys::fs::file_t> File = sys::fs::openNativeFileForRead(Path);
  if (!File)
    return createFileError(Path, File.takeError());
  // Read in pieces: a pipe or a device does not tell its size.
  std::string Bytes;
  char Piece[1 << 16];
  Expected<size_t> Count = 0;
  while (Count && Bytes.size() <= MaxBytes &&
         (Count = sys::fs::readNativeFile(*File, Piece)) && *Count > 0)
    Bytes.append(Piece, *Count);
  ::close(*File);
  if (!Count)
    return createFileError(Path, Count.takeError());
  if (Bytes.size() > MaxBytes)
    return createFileError(
        Path, createStringError(
                  formatv("larger than the limit of {0} KiB", MaxBytes >> 10)));
  return Bytes;
}

std::string normalizeText(StringRef Bytes) {
  std::string Converted;
  ArrayRef<char> Raw(Bytes.data(), Bytes.size());
  if (hasUTF16ByteOrderMark(Raw) && convertUTF16ToUTF8String(Raw, Converted))
    Bytes = Converted;
  Bytes.consume_front("\xEF\xBB\xBF");

  std::string Text;
  Text.reserve(Bytes.size());
  for (size_t I = 0; I < Bytes.size(); ++I) {
    if (Bytes[I] != '\r')
      Text += Bytes[I];
    else if (!Bytes.substr(I).starts_with("\r\n"))
      Text += '\n';
  }
  return Text;
}

Expected<std::string> readTextFile(const Twine &Path) {
  Expected<std::string> Bytes = readFile(Path);
  if (!Bytes)
    return Bytes.takeError();
  return normalizeText(*Bytes);
}

static std::error_code writeAll(int File, StringRef Bytes) {
  while (!Bytes.empty()) {
    ssize_t Written = ::write(File, Bytes.data(), Bytes.size());
    if (Written < 0 && errno != EINTR)
      return errnoAsErrorCode();
    Bytes = Bytes.drop_front(std::max<ssize_t>(Written, 0));
  }
  return {};
}

Error writeFile(const Twine &Path, StringRef Bytes, bool Executable) {
  unsigned Mode = sys::fs::all_read | sys::fs::all_write;
  if (Executable)
    Mode |= sys::fs::all_exe;
  int File = -1;
  SmallString<128> Draft;
  // Only the draft's own suffix is a pattern: Path may hold a '%' too.
  sys::fs::createUniquePath(".%%%%%%%%.tmp", Draft, /*MakeAbsolute=*/false);
  std::string DraftPath = (Path + Draft).str();
  if (std::error_code Failure = sys::fs::openFileForWrite(
          DraftPath, File, sys::fs::CD_CreateNew, sys::fs::OF_None, Mode))
    return createFileError(Path, Failure);

  std::error_code Failure = writeAll(File, Bytes);
  if (::close(File) != 0 && !Failure)
    Failure = errnoAsErrorCode();
  if (!Failure)
    Failure = sys::fs::rename(DraftPath, Path);
  if (!Failure)
    return Error::success();
  ::unlink(DraftPath.c_str());
  return createFileError(Path, Failure);
}

Error writeInPlace(StringRef Path, StringRef Bytes) {
  std::error_code Failure;
  raw_fd_ostream OS(Path, Failure);
  if (Failure)
    return createFileError(Path, Failure);
  OS << Bytes;
  Path == "-" ? OS.flush() : OS.close();
  Failure = OS.error();
  OS.clear_error();
  return Failure ? createFileError(Path, Failure) : Error::success();
}

Error createFolder(const Twine &Path) {
  std::error_code Failure = sys::fs::create_directories(
      Path, /*IgnoreExisting=*/true, sys::fs::all_all);
  if (!Failure && !sys::fs::is_directory(Path))
    Failure = std::make_error_code(std::errc::not_a_directory);
  return Failure ? createFileError(Path, Failure) : Error::success();
}

Expected<TemporaryFolder> TemporaryFolder::create() {
  SmallString<128> Parent;
  sys::path::system_temp_directory(/*ErasedOnReboot=*/true, Parent);
  std::string Folder = joinPath(Parent, "iselfuzz-XXXXXX");
  if (!mkdtemp(Folder.data()))
    return createFileError(Parent, errnoAsErrorCode());
  return TemporaryFolder(std::move(Folder));
}

TemporaryFolder::~TemporaryFolder() {
  if (!Path.empty())
    std::ignore = sys::fs::remove_directories(Path);
}

Expected<std::vector<std::string>> listFolder(const Twine &Folder) {
  std::vector<std::string> Paths;
  std::error_code Failure;
  for (sys::fs::directory_iterator Entry(Folder, Failure), End;
       !Failure && Entry != End; Entry.increment(Failure))
    Paths.push_back(Entry->path());
  if (Failure)
    return createFileError(Folder, Failure);
  sort(Paths);
  return Paths;
}

std::string joinPath(const Twine &Folder, const Twine &Name) {
  SmallString<128> Path;
  sys::path::append(Path, Folder, Name);
  return std::string(Path);
}

const std::string &executablePath() {
  static const std::string Path = sys::fs::getMainExecutable("", nullptr);
  return Path;
}

std::string resourcePath(const Twine &Relative) {
  if (const OwnBackend *Own = ownBackend())
    return joinPath(Own->Prefix, Relative);
  StringRef Folder = sys::path::parent_path(executablePath());
  // OSS-Fuzz wants its programs at the top, with no "bin".
  bool IsTop = sys::fs::exists(Folder + "/share/iselfuzz");
  return joinPath(IsTop ? Folder : sys::path::parent_path(Folder), Relative);
}

} // namespace iselfuzz
