#include "fuzzers/aim/SourceTree.h"

#include "support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <climits>

namespace iselfuzz {

/// Empty if there is no such file.
static std::string realPath(const Twine &Path) {
  SmallString<128> Real;
  return sys::fs::real_path(Path, Real) ? "" : std::string(Real);
}

SourceTree::SourceTree(StringRef WorkFolder, StringRef DiffFolder) {
  std::string Start = realPath(WorkFolder);
  for (StringRef Folder = Start; Folder.size() > 1;
       Folder = sys::path::parent_path(Folder)) {
    auto Holds = [&](StringRef Name) {
      return sys::fs::exists(joinPath(Folder, Name));
    };
    if (Folder == Start || Holds(".git") || Holds("llvm/lib/Target") ||
        Holds("lib/Target"))
      Roots.push_back(Folder.str());
    if (Holds(".git"))
      break;
  }
  if (std::string Folder = realPath(DiffFolder); Folder.size() > 1)
    Roots.push_back(Folder);
}

std::vector<std::string> SourceTree::find(StringRef Path) const {
  std::vector<std::string> Found;
  if (Path.size() > PATH_MAX || Path.contains('\0') ||
      is_contained(split(Path, '/'), ".."))
    return Found;
  // The diff may have been made in llvm/, or in a folder above the tree.
  for (; !Path.empty(); Path = Path.split('/').second)
    for (const std::string &Root : Roots)
      for (StringRef Between : {"/", "/llvm/"})
        if (std::string Real = realPath(Root + Between + Path);
            StringRef(Real).starts_with(Root + "/") &&
            sys::fs::is_regular_file(Real) && !is_contained(Found, Real))
          Found.push_back(Real);
  return Found;
}

} // namespace iselfuzz
