// Reading and writing whole files, with errors that name the file.

#pragma once

#include "support/LLVM.h"

#include <string>
#include <utility>

namespace iselfuzz {

/// The bytes of \p Path. A file of more than \p MaxBytes is refused.
Expected<std::string> readFile(const Twine &Path,
                               uint64_t MaxBytes = 64ULL << 20);

/// \p Bytes without a byte-order mark and with plain line feeds. UTF-16 that
/// starts with its mark becomes UTF-8.
std::string normalizeText(StringRef Bytes);

/// readFile, then normalizeText.
Expected<std::string> readTextFile(const Twine &Path);

/// Replaces \p Path in one step: whatever happens, it holds either all of its
/// old bytes or all of \p Bytes.
Error writeFile(const Twine &Path, StringRef Bytes, bool Executable = false);

/// For what writeFile must not replace: a link, a device, a pipe, or "-" for
/// standard output.
Error writeInPlace(StringRef Path, StringRef Bytes);

/// Creates \p Path and its parents.
Error createFolder(const Twine &Path);

/// A new folder that only this user can enter. It goes with its object.
class TemporaryFolder {
public:
  static Expected<TemporaryFolder> create();
  TemporaryFolder(TemporaryFolder &&Other)
      : Path(std::exchange(Other.Path, "")) {}
  ~TemporaryFolder();

  const std::string &path() const { return Path; }

private:
  explicit TemporaryFolder(std::string Path) : Path(std::move(Path)) {}

  std::string Path;
};

/// The paths of what \p Folder holds, sorted.
Expected<std::vector<std::string>> listFolder(const Twine &Folder);

std::string joinPath(const Twine &Folder, const Twine &Name);

/// The running program.
const std::string &executablePath();

/// \p Relative, such as "share/iselfuzz/profiles", in the build tree or the
/// installation that holds the running program.
std::string resourcePath(const Twine &Relative);

} // namespace iselfuzz
