// A case that defines `floor` replaces the function that the backend calls for
// llvm.floor, and LLVM may take a call of it for one of the C library's. What
// goes wrong then is the case's own doing.

#include "oracles/judge/Judge.h"
#include "support/compat/Libcalls.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Support/Regex.h"

namespace iselfuzz {

static SmallVector<StringRef> definedLibraryNames(const Module &M) {
  const Triple &Target = Triple(M.getTargetTriple());
  TargetLibraryInfoImpl Library(Target);
  SmallVector<StringRef> Names;
  for (const GlobalValue &Global : M.global_values())
    if (LibFunc Known; !Global.isDeclaration() &&
                       (Library.getLibFunc(Global.getName(), Known) ||
                        isLibcallName(Global.getName(), Target)))
      Names.push_back(Global.getName());
  return Names;
}

/// \p Text, which is IR or MIR, with \p Suffix on each of \p Names.
static std::string withSuffix(StringRef Text, ArrayRef<StringRef> Names,
                              StringRef Suffix) {
  Regex Mention("((@\"?|\nname: +['\"]?)(" +
                join(map_range(Names, Regex::escape), "|") +
                "))[^-$._a-zA-Z0-9]");
  std::string Renamed;
  for (SmallVector<StringRef> Groups; Mention.match(Text, &Groups);) {
    size_t End = Groups[1].end() - Text.begin();
    Renamed += (Text.take_front(End) + Suffix).str();
    Text = Text.drop_front(End);
  }
  return Renamed + Text.str();
}

Expected<Judgement> Judge::excuseLibraryNames(Judgement Found, Subject &Tested,
                                              const CompileOptions &Options) {
  SmallVector<StringRef> Names =
      definedLibraryNames(*Tested.Reference->getParent());
  if (Names.empty())
    return Found;
  constexpr StringLiteral Suffix = ".own";
  std::string Function = Tested.Reference->getName().str();
  if (is_contained(Names, Function))
    Function += Suffix;
  auto Renamed = prepare(
      {Tested.Case.Kind, withSuffix(Tested.Case.Text, Names, Suffix)}, Function,
      Tested.Target, {.Count = 0, .Given = Found.miscompile()->Input});
  if (!Renamed)
    return Renamed.takeError();
  Expected<Judgement> Again =
      judge(**Renamed, Options.Which, Options.OptLevel, Options.Mode);
  if (!Again)
    return Again;
  if (Again->miscompile())
    return Found;
  return notJudged(Obstacle::LibraryName,
                   "LLVM takes @" + join(Names, " and @") +
                       " for the runtime library's, so the case must "
                       "not give it another meaning: rename it");
}

} // namespace iselfuzz
