#include "triage/store/UnfiredPatterns.h"

#include "support/Files.h"

#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

static constexpr StringLiteral Subfolder = "guidance/unfired";

void mapFields(JSONFields &Fields, UnfiredPatterns::Group &Group) {
  Fields.required("root", Group.Root);
  Fields.required("count", Group.Count);
  Fields.required("examples", Group.Examples);
}

void mapFields(JSONFields &Fields, UnfiredPatterns &Left) {
  Fields.required("target", Left.Target);
  Fields.required("title", Left.Title);
  Fields.required("fired", Left.Fired);
  Fields.required("total", Left.Total);
  Fields.required("never_fired", Left.Groups);
}

Error UnfiredPatterns::save(StringRef Folder, StringRef Stem) const {
  std::string Home = joinPath(Folder, Subfolder);
  if (Error Failure = createFolder(Home))
    return Failure;
  return writeFile(joinPath(Home, Stem + ".json"),
                   formatv("{0:2}\n", toJSON(*this)).str());
}

static Expected<UnfiredPatterns> loadOne(StringRef Path) {
  Expected<std::string> Text = readTextFile(Path);
  if (!Text)
    return Text.takeError();
  Expected<UnfiredPatterns> Left = json::parse<UnfiredPatterns>(*Text);
  if (!Left)
    return createStringError(Path + ": " + toString(Left.takeError()));
  return Left;
}

std::vector<UnfiredPatterns>
UnfiredPatterns::loadAll(StringRef Folder, function_ref<void(Error)> Warn) {
  std::vector<UnfiredPatterns> All;
  for (StringRef Path :
       expectedToOptional(listFolder(joinPath(Folder, Subfolder)))
           .value_or(std::vector<std::string>())) {
    if (!Path.ends_with(".json"))
      continue;
    if (Expected<UnfiredPatterns> Left = loadOne(Path))
      All.push_back(std::move(*Left));
    else
      Warn(Left.takeError());
  }
  return All;
}

} // namespace iselfuzz
