#include "target/coverage/Watch.h"

#include "target/coverage/FunctionIndex.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

#include <atomic>

namespace iselfuzz {

/// All are kept: workers know a table by its path, which a later one would
/// otherwise get again.
static std::vector<std::unique_ptr<BlockTable>> Tables;
static std::atomic<BlockTable *> Watched = nullptr;

StringRef backendOfSource(StringRef Path) {
  auto [Folder, Rest] = Path.split("lib/Target/").second.split('/');
  return Rest.empty() ? "" : Folder == "PowerPC" ? "PPC" : Folder;
}

/// The code of \p Source, or else that of its nearest callers that have some.
static std::vector<const CodeFunction *>
findCode(const SourceFunction &Source, const FunctionIndex &Index,
         std::vector<std::string> &InlinedInto) {
  std::vector<const CodeFunction *> Code;
  std::vector<std::string> Pending{Source.Name};
  StringSet<> Seen{Source.Name};
  while (!Pending.empty()) {
    std::string Name = std::move(Pending.back());
    Pending.pop_back();
    FunctionIndex::Match Found =
        Index.find(Name, Source.File, /*IsWholeName=*/!!Source.Callers);
    append_range(Code, Found.Bodies);
    // The lambdas of a caller are watched too, since they may hold the call.
    append_range(Code, Found.Lambdas);
    if (!Found.Bodies.empty()) {
      if (Name != Source.Name)
        InlinedInto.push_back(Name);
    } else if (Source.Callers && Source.Callers->contains(Name)) {
      for (const std::string &Caller : Source.Callers->at(Name))
        if (Seen.insert(Caller).second)
          Pending.push_back(Caller);
    }
  }
  sort(InlinedInto);
  return Code;
}

Expected<std::vector<WatchedFunction>>
watchFunctions(ArrayRef<SourceFunction> Functions) {
  std::vector<CodeFunction> All;
  if (!Functions.empty())
    if (Error Failure = programFunctions().moveInto(All))
      return Failure;
  FunctionIndex Index(All);
  std::vector<WatchedFunction> Result;
  std::vector<std::vector<const CodeFunction *>> Code;
  StringSet<> Symbols;
  for (const SourceFunction &Source : Functions) {
    Result.push_back({.Name = Source.Name, .File = Source.File});
    Code.push_back(findCode(Source, Index, Result.back().InlinedInto));
    for (const CodeFunction *Each : Code.back())
      Symbols.insert(Each->Symbol);
  }
  ProbedCode Probed;
  if (!Symbols.empty())
    if (Error Failure = findProbedCode([&](const CodeFunction &Each) {
                          return Symbols.contains(Each.Symbol);
                        }).moveInto(Probed))
      return Failure;

  Coverage Wanted;
  for (auto [Function, Pieces] : zip_equal(Result, Code)) {
    Coverage Blocks;
    for (const CodeFunction *Piece : Pieces)
      for (auto Site = std::ranges::lower_bound(Probed.Sites, Piece->Address,
                                                {}, &BlockSite::Address);
           Site != Probed.Sites.end() &&
           Site->Address < Piece->Address + Piece->Size;
           ++Site)
        Blocks.push_back(makeFeature(FeatureKind::Block, Site->Address));
    addCoverage(Function.Blocks, Blocks);
    addCoverage(Wanted, Blocks);
  }
  // Another file may have a function with the same symbol.
  erase_if(Probed.Sites, [&](const BlockSite &Site) {
    return !binary_search(Wanted,
                          makeFeature(FeatureKind::Block, Site.Address));
  });
  std::unique_ptr<BlockTable> Table;
  if (!Probed.Sites.empty())
    if (Error Failure = BlockTable::create(Probed.Sites).moveInto(Table))
      return Failure;
  Tables.push_back(std::move(Table));
  if (BlockTable *Earlier = Watched.exchange(Tables.back().get()))
    for (BlockSite &Site : Earlier->Sites)
      Site.retire();
  return Result;
}

size_t WatchedFunction::countReached(const Coverage &Reached) const {
  return count_if(Blocks,
                  [&](Feature Block) { return binary_search(Reached, Block); });
}

bool isWatched(Feature Reached) {
  const BlockTable *Table = Watched;
  return Table && kindOf(Reached) == FeatureKind::Block &&
         Table->find(detailOf(Reached));
}

std::string watchedBlockTable() {
  const BlockTable *Table = Watched;
  return Table ? Table->Path : "";
}

} // namespace iselfuzz
