#include "oracles/accesses/Detours.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

#include <queue>

namespace iselfuzz {

using Counter = function_ref<bool(const AccessNode &)>;

/// The fewest nodes that count on a path from the entry through the block
/// \p Via to a return, or UINT_MAX.
static unsigned fewestThrough(const AccessGraph &Graph, unsigned Via,
                              Counter Counts) {
  // The count before a block, the block, and whether Via was passed.
  using Step = std::tuple<unsigned, unsigned, bool>;
  std::priority_queue<Step, std::vector<Step>, std::greater<>> Pending;
  std::vector<std::array<bool, 2>> Seen(Graph.Blocks.size());
  unsigned Fewest = UINT_MAX;
  for (Pending.emplace(0, 0, false); !Pending.empty();) {
    auto [Count, Index, HasPassed] = Pending.top();
    Pending.pop();
    HasPassed |= Index == Via;
    if (std::exchange(Seen[Index][HasPassed], true))
      continue;
    const AccessBlock &Block = Graph.Blocks[Index];
    Count += count_if(Block.Nodes, Counts);
    if (HasPassed && Block.Returns)
      Fewest = std::min(Fewest, Count);
    for (unsigned Next : Block.Successors)
      Pending.emplace(Count, Next, HasPassed);
  }
  return Fewest;
}

/// The number in \p After of the block \p Index of \p Before, if it surely is
/// the same one.
static std::optional<unsigned>
sameBlock(const AccessGraph &Before, const AccessGraph &After, unsigned Index) {
  auto Found = find_if(After.Blocks, [&](const AccessBlock &Block) {
    return Block.Identity == Before.Blocks[Index].Identity;
  });
  if (Found == After.Blocks.end() || Before.Blocks[Index].IsErasedNext)
    return std::nullopt;
  unsigned Number = Found - After.Blocks.begin();
  auto StillLeadsThere = [&](const AccessBlock &Old) {
    return is_contained(Old.Successors, Index) &&
           any_of(After.Blocks, [&](const AccessBlock &New) {
             return New.Identity == Old.Identity &&
                    is_contained(New.Successors, Number);
           });
  };
  if (Index == 0 ? Number == 0 : any_of(Before.Blocks, StillLeadsThere))
    return Number;
  return std::nullopt;
}

/// Passes also add paths that no run takes, and merge accesses that are alike.
/// So there must be both a way around this access, and a path with too few.
static bool isAvoidable(const AccessNode &Moved, const AccessGraph &Before,
                        unsigned Home, const AccessGraph &After,
                        const AccessGraph &Final) {
  std::optional<unsigned> NewHome = sameBlock(Before, After, Home);
  auto IsIt = [&](const AccessNode &Node) {
    return Node.Identity == Moved.Identity;
  };
  auto MayBeVolatile = [](const AccessNode &Node) {
    return Node.IsVolatile || Node.IsOpaque;
  };
  auto IsCertain = [](const AccessNode &Node) { return Node.isCertain(); };
  if (!NewHome || fewestThrough(After, *NewHome, IsIt) > 0)
    return false;
  unsigned Due = fewestThrough(Before, Home, MayBeVolatile);
  return Due != UINT_MAX &&
         fewestThrough(After, *NewHome, MayBeVolatile) < Due &&
         fewestThrough(Final, 0, IsCertain) <
             fewestThrough(Before, Home, IsCertain);
}

std::optional<Detour> findDetour(const AccessGraph &Before,
                                 const AccessGraph &After,
                                 const AccessGraph &Final) {
  DenseMap<const void *, std::pair<unsigned, unsigned>> Places;
  for (auto [Number, Block] : enumerate(After.Blocks))
    for (auto [Index, Node] : enumerate(Block.Nodes))
      if (Node.isCertain())
        Places.try_emplace(Node.Identity, Number, Index);
  for (auto [Home, Block] : enumerate(Before.Blocks))
    for (auto [Index, Node] : enumerate(Block.Nodes)) {
      auto Place = Places.find(Node.Identity);
      if (Node.isCertain() && Place != Places.end() &&
          After.Blocks[Place->second.first].Identity != Block.Identity &&
          isAvoidable(Node, Before, Home, After, Final))
        return Detour{Node, {Home, Index}, Place->second};
    }
  return std::nullopt;
}

} // namespace iselfuzz
