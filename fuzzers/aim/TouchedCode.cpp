#include "fuzzers/aim/TouchedCode.h"

#include "llvm/ADT/StringExtras.h"

namespace iselfuzz {

void TouchedCode::watch(ArrayRef<SourceFunction> Functions,
                        std::string WhyNot) {
  if (WhyNot.empty() && !Functions.empty())
    WhyNot = toString(watchFunctions(Functions).moveInto(Watched));
  if (!WhyNot.empty())
    for (const SourceFunction &Each : Functions)
      Unwatched.push_back(
          {.Name = json::fixUTF8(Each.Name), .Note = json::fixUTF8(WhyNot)});
  for (const WatchedFunction &Each : Watched)
    for (Feature Block : Each.Blocks)
      Visits[Block] = 0;
}

void TouchedCode::addUnwatched(StringRef File) {
  Unwatched.push_back({.Name = json::fixUTF8(File),
                       .Note = "no C++ function is known for its changes"});
}

unsigned TouchedCode::add(const Coverage &Reached) {
  constexpr unsigned ForFirstVisit = 64;
  unsigned Worth = 0;
  for (Feature Each : Reached)
    if (auto Block = Visits.find(Each); Block != Visits.end())
      Worth = std::max<unsigned>(Worth, ForFirstVisit / ++Block->second);
  return Worth;
}

std::vector<TouchedFunction> TouchedCode::reach() const {
  std::vector<TouchedFunction> All;
  for (const WatchedFunction &Each : Watched) {
    std::string Note;
    if (Each.Blocks.empty())
      Note = "the linked LLVM has no code of that name: it is inlined, or was "
             "built without the patch";
    else if (!Each.InlinedInto.empty())
      Note = "it is inlined, so these are of " + join(Each.InlinedInto, ", ");
    uint64_t Reached = count_if(
        Each.Blocks, [&](Feature Block) { return Visits.lookup(Block) > 0; });
    All.push_back({json::fixUTF8(Each.Name), Each.Blocks.size(), Reached,
                   json::fixUTF8(Note)});
  }
  append_range(All, Unwatched);
  return All;
}

} // namespace iselfuzz
