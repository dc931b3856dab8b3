#include "oracles/accesses/Paths.h"

#include "llvm/ADT/BitVector.h"

namespace iselfuzz {

namespace {
/// One access in the sequence that a path must spell.
struct Wanted {
  const Demand *Asked;
  /// Whether a node must stand for it.
  bool IsRequired;
  /// Whether the nodes on either side may be parts of it.
  bool MayHaveParts;
};

using Matcher = function_ref<bool(const AccessNode &, const Demand &)>;
} // namespace

/// Whether some path spells \p Sequence. It may pass any node for nothing, but
/// a certain one only if \p AllowsSurplus or as a part of its neighbour.
static bool hasPath(const AccessGraph &Graph, ArrayRef<Wanted> Sequence,
                    Matcher Matches, bool AllowsSurplus) {
  // A state is how many of the sequence are done.
  const size_t Last = Sequence.size();
  auto Close = [&](BitVector &States, const AccessNode *Opaque) {
    for (auto [Done, Next] : enumerate(Sequence))
      if (States[Done] &&
          (!Next.IsRequired || (Opaque && Matches(*Opaque, *Next.Asked))))
        States.set(Done + 1);
  };
  auto Pass = [&](const BitVector &States, const AccessNode &Node) {
    BitVector After(Last + 1);
    for (size_t Done : States.set_bits()) {
      if (AllowsSurplus || !Node.isCertain() ||
          (Done > 0 && Sequence[Done - 1].MayHaveParts) ||
          (Done < Last && Sequence[Done].MayHaveParts))
        After.set(Done);
      if (Done < Last && Matches(Node, *Sequence[Done].Asked))
        After.set(Done + 1);
    }
    Close(After, Node.IsOpaque ? &Node : nullptr);
    return After;
  };

  std::vector<BitVector> AtStart(Graph.Blocks.size(), BitVector(Last + 1));
  Close(AtStart.front().set(0), nullptr);
  for (SmallVector<unsigned> Pending{0}; !Pending.empty();) {
    const AccessBlock &Block = Graph.Blocks[Pending.back()];
    BitVector States = AtStart[Pending.pop_back_val()];
    for (const AccessNode &Node : Block.Nodes)
      States = Pass(States, Node);
    // Late passes may turn a return into a plain jump through a register.
    if (States[Last] && (Block.Returns || Block.Successors.empty()))
      return true;
    for (unsigned Next : Block.Successors)
      if (States.test(AtStart[Next])) {
        AtStart[Next] |= States;
        Pending.push_back(Next);
      }
  }
  return false;
}

/// An access that lost its flag is still made, so a plain one of the same size
/// will do. One that kept it may also have been widened.
static bool covers(const AccessNode &Node, const AccessKind &Kind) {
  return Node.Size == 0 || Node.Size == Kind.Size ||
         (Node.Size > Kind.Size && Node.isMarked());
}

static bool makesVolatile(const AccessNode &Node, const Demand &Asked) {
  return ((Node.Reads && Asked.Kind.Reads) ||
          (Node.Writes && Asked.Kind.Writes)) &&
         (!Asked.IsIndivisible || covers(Node, Asked.Kind));
}

static bool makesAtomic(const AccessNode &Node, const Demand &Asked) {
  const AccessKind &Kind = Asked.Kind;
  // An update shows by its write, which may end a loop.
  if (!(Kind.Writes ? Node.Writes : Node.Reads))
    return false;
  if (Node.IsOpaque)
    return true;
  if (Kind.Reads && !Node.Reads && !Node.isMarked())
    return false;
  return covers(Node, Kind) &&
         isAtLeastOrStrongerThan(Node.Ordering, Asked.Ordering);
}

static std::optional<Misfit> findVolatileMisfit(const AccessGraph &Graph,
                                                const AccessList &Run,
                                                const AccessRules &Rules) {
  // Callees may be inlined, and the parts of an atomic are often volatile.
  static const Demand OfCallee;
  SmallVector<Wanted> Sequence;
  for (const MadeAccess &Made : Run) {
    const Demand &Asked =
        Made.Position ? Rules.Demands[*Made.Position] : OfCallee;
    Sequence.push_back({&Asked, Asked.Kind.IsVolatile, !Asked.IsIndivisible});
  }
  if (hasPath(Graph, Sequence, makesVolatile, Rules.AllowsSurplus))
    return std::nullopt;
  if (hasPath(Graph, Sequence, makesVolatile, /*AllowsSurplus=*/true))
    return Misfit{Misfit::Kind::Surplus, {}};

  // The shortest start that fits no path ends in the access at fault.
  ArrayRef<Wanted> Start = Sequence;
  while (Start.size() > 1 &&
         !hasPath(Graph, Start.drop_back(), makesVolatile, true))
    Start = Start.drop_back();
  // A later access may have stood in for the one that is missing.
  SmallVector<const Demand *> Tried;
  for (const Wanted &Suspect : reverse(Start)) {
    if (!Suspect.IsRequired || is_contained(Tried, Suspect.Asked))
      continue;
    Tried.push_back(Suspect.Asked);
    auto Alike = to_vector(make_filter_range(Sequence, [&](const Wanted &Each) {
      return Each.Asked->Kind == Suspect.Asked->Kind;
    }));
    if (!hasPath(Graph, Alike, makesVolatile, true))
      return Misfit{Misfit::Kind::Missing, *Suspect.Asked};
  }
  return Misfit{Misfit::Kind::OutOfOrder, *Start.back().Asked};
}

/// The memory model lets many atomics change places, so each kind is counted
/// alone. To make one twice is harmless, or else shows in the values.
static std::optional<Misfit> findAtomicMisfit(const AccessGraph &Graph,
                                              const AccessList &Run,
                                              const AccessRules &Rules) {
  SmallVector<SmallVector<Wanted>> Kinds;
  for (const MadeAccess &Made : Run) {
    if (!Made.Position || Made.IsUnobservable)
      continue;
    const Demand &Asked = Rules.Demands[*Made.Position];
    if (Asked.Ordering == AtomicOrdering::NotAtomic)
      continue;
    auto *Alike = find_if(Kinds, [&](ArrayRef<Wanted> Each) {
      return Each.front().Asked->Kind == Asked.Kind &&
             Each.front().Asked->Ordering == Asked.Ordering;
    });
    (Alike == Kinds.end() ? Kinds.emplace_back() : *Alike)
        .push_back({&Asked, /*IsRequired=*/true, /*MayHaveParts=*/true});
  }
  for (ArrayRef<Wanted> Alike : Kinds)
    if (!hasPath(Graph, Alike, makesAtomic, /*AllowsSurplus=*/true))
      return Misfit{Misfit::Kind::Missing, *Alike.front().Asked,
                    /*AsAtomic=*/true};
  return std::nullopt;
}

std::optional<Misfit> findMisfit(const AccessGraph &Graph,
                                 const AccessList &Run,
                                 const AccessRules &Rules) {
  // Code that cannot end is another oracle's concern.
  if (!hasPath(Graph, {}, makesVolatile, /*AllowsSurplus=*/true))
    return std::nullopt;
  if (std::optional<Misfit> Found = findAtomicMisfit(Graph, Run, Rules))
    return Found;
  return findVolatileMisfit(Graph, Run, Rules);
}

} // namespace iselfuzz
