#include "target/compile/FileOptions.h"

#include "target/profile/LlcOptions.h"

#include "llvm/ADT/StringExtras.h"

namespace iselfuzz {

static constexpr StringLiteral FileWords[] = {
    "abilist", "channel", "dir",       "directory", "dot",     "dotcfg",
    "dump",    "exec",    "file",      "filename",  "files",   "list",
    "load",    "log",     "output",    "path",      "plugin",  "profile",
    "replay",  "summary", "summaries", "view",      "workload"};

bool mayNameFile(StringRef Option) {
  StringRef Name = optionName(Option), Value = Option.split('=').second;
  // Its other values are files that list the blocks.
  if (Name == "basic-block-sections")
    return !is_contained<StringRef>({"all", "labels", "none"}, Value);
  return Option.contains('/') || any_of(split(Name, '-'), [](StringRef Word) {
           return is_contained(FileWords, Word);
         });
}

} // namespace iselfuzz
