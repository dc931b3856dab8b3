#include "oracles/accesses/Diagnosis.h"

#include "llvm/ADT/StringExtras.h"

namespace iselfuzz {

using Nodes = SmallVector<const AccessNode *>;

/// A plain instruction's ordering is only a guess, which selection changes.
static bool isAlike(AccessKind A, const AccessKind &B) {
  if (!A.IsAtomic || isAtLeastOrStrongerThan(B.Ordering, A.Ordering))
    A.Ordering = B.Ordering;
  return A == B;
}

static Nodes nodesOf(const AccessGraph &Graph) {
  Nodes All;
  for (const AccessBlock &Block : Graph.Blocks)
    append_range(All, make_pointer_range(Block.Nodes));
  return All;
}

namespace {
/// The nodes that have no counterpart on the other side of a pass.
struct Change {
  Change(const AccessGraph &Before, const AccessGraph &After)
      : Gone(nodesOf(Before)), New(nodesOf(After)) {
    for (bool ByIdentity : {true, false})
      erase_if(Gone, [&](const AccessNode *Old) {
        auto *Same = find_if(New, [&](const AccessNode *Each) {
          return isAlike(*Old, *Each) &&
                 (!ByIdentity || Old->Identity == Each->Identity);
        });
        bool IsKept = Same != New.end();
        if (IsKept)
          New.erase(Same);
        return IsKept;
      });
  }

  Nodes Gone, New;
};
} // namespace

static bool sharesDirection(const AccessKind &A, const AccessKind &B) {
  return (A.Reads && B.Reads) || (A.Writes && B.Writes);
}

/// Whether \p Node looks like the access that is missing.
static bool resembles(const AccessNode &Node, const Misfit &Seen) {
  const AccessKind &Kind = Seen.Asked.Kind;
  return (Seen.AsAtomic ? Node.IsAtomic : Node.IsVolatile) &&
         sharesDirection(Node, Kind) &&
         (Node.Size == Kind.Size ||
          !(Seen.AsAtomic || Seen.Asked.IsIndivisible));
}

size_t findGuiltyStage(ArrayRef<AccessGraph> Graphs, size_t FirstWrong,
                       const Misfit &Seen) {
  if (Seen.What != Misfit::Kind::Missing)
    return FirstWrong;
  for (size_t Stage = FirstWrong; Stage > 0; --Stage) {
    Nodes Gone = Change(Graphs[Stage - 1], Graphs[Stage]).Gone;
    if ((Stage == FirstWrong && Gone.empty()) ||
        any_of(Gone,
               [&](const AccessNode *Node) { return resembles(*Node, Seen); }))
      return Stage;
  }
  return FirstWrong;
}

static std::string textOf(ArrayRef<const AccessNode *> Shown) {
  constexpr size_t MaxShown = 8;
  return join(map_range(Shown.take_front(MaxShown),
                        [](const AccessNode *Node) {
                          return StringRef(Node->Text).trim();
                        }),
              "\n");
}

namespace {
struct Fault {
  StringLiteral Action, Verb;
};
} // namespace

static Miscompile report(Fault Did, const AccessKind &Kind, bool AsAtomic,
                         std::string Actual, ArrayRef<const AccessNode *> Gone,
                         ArrayRef<const AccessNode *> New) {
  std::string Flag = AsAtomic ? "atomic" : "volatile";
  std::string Name = !Kind.Writes ? "load" : !Kind.Reads ? "store" : "update";
  return {.Expected = describe(Kind),
          .Actual = std::move(Actual),
          .Shows = Symptom::WrongAccess,
          .Blamed = {.Steps = {{Flag + "-" + Name, Did.Action.str(), {}}},
                     .Basis = Grounds::Comparison,
                     .Before = textOf(Gone),
                     .After = textOf(New)},
          .Effect =
              Did.Verb.str() + (AsAtomic ? " an " : " a ") + Flag + " " + Name};
}

static Nodes keep(Nodes From, function_ref<bool(const AccessNode &)> IsWanted) {
  erase_if(From, [&](const AccessNode *Node) { return !IsWanted(*Node); });
  return From;
}

static Miscompile diagnoseMissing(const Misfit &Seen, const Change &Made) {
  const AccessKind &Kind = Seen.Asked.Kind;
  Nodes Gone =
      keep(Made.Gone, [&](auto &Node) { return resembles(Node, Seen); });
  Nodes Heirs = keep(Made.New, [&](const AccessNode &Node) {
    return !Node.IsOpaque && sharesDirection(Node, Kind);
  });
  auto Report = [&](Fault Did, std::string Actual, const Nodes &New) {
    return report(Did, Kind, Seen.AsAtomic, std::move(Actual), Gone, New);
  };
  auto Describe = [](const Nodes &Some) {
    return join(map_range(ArrayRef(Some).take_front(4),
                          [](auto *Node) { return describe(*Node); }),
                " and ") +
           (Some.size() > 4 ? " and more" : "");
  };
  Nodes Whole = keep(Heirs, [&](auto &Node) { return Node.Size == Kind.Size; });
  Nodes Parts = keep(Heirs, [&](auto &Node) { return Node.Size < Kind.Size; });
  Nodes Wider = keep(Heirs, [&](auto &Node) {
    return Node.Size > Kind.Size && Node.isMarked();
  });
  if (Seen.AsAtomic && !Whole.empty())
    return Report({"Weakened", "weakens"}, Describe(Whole), Whole);
  if (Parts.size() > Gone.size() && !Gone.empty())
    return Report({"Split", "splits"}, Describe(Parts), Parts);
  if (!Parts.empty() && !Gone.empty())
    return Report({"Narrowed", "narrows"}, Describe(Parts), Parts);
  if (!Wider.empty() && Gone.size() > 1)
    return Report({"Merged", "merges"}, Describe(Wider), Wider);
  return Report({"Dropped", "drops"}, "no path with it", {});
}

Miscompile diagnose(const Misfit &Seen, const AccessGraph &Before,
                    const AccessGraph &After) {
  Change Made(Before, After);
  if (Seen.What == Misfit::Kind::Missing)
    return diagnoseMissing(Seen, Made);
  auto IsVolatile = [](const AccessNode &Node) { return Node.IsVolatile; };
  // Without one access, another path may fit all but the count or the order.
  for (const AccessNode *Lost : keep(Made.Gone, IsVolatile))
    if (none_of(keep(Made.New, IsVolatile), [&](const AccessNode *Heir) {
          return sharesDirection(*Lost, *Heir);
        }))
      return diagnoseMissing(
          {Misfit::Kind::Missing, {*Lost, /*IsIndivisible=*/true}}, Made);
  Nodes Old = keep(nodesOf(Before), IsVolatile),
        New = keep(nodesOf(After), IsVolatile);
  if (Seen.What == Misfit::Kind::OutOfOrder)
    return report({"Reordered", "reorders"}, Seen.Asked.Kind, false,
                  "no path with it in its turn", Old, New);

  // If no access is new, one was moved to where it is made more often.
  auto IsCertain = [](const AccessNode &Node) { return Node.isCertain(); };
  Nodes Added = keep(Made.New, IsCertain);
  const AccessNode &Extra =
      *(Added.empty() ? keep(New, IsCertain) : Added).front();
  auto IsLikeIt = [&](const AccessNode &Node) { return isAlike(Node, Extra); };
  Miscompile Found =
      report({"Repeated", "repeats"}, Extra, false, describe(Extra) + " more",
             keep(Old, IsLikeIt), keep(New, IsLikeIt));
  Found.Expected = "only the program's volatile accesses";
  return Found;
}

Miscompile diagnose(const Detour &Seen, const AccessGraph &Before,
                    const AccessGraph &After) {
  return report({"Skipped", "skips"}, Seen.Kind, false, "a path without it",
                &Before.Blocks[Seen.Before.first].Nodes[Seen.Before.second],
                &After.Blocks[Seen.After.first].Nodes[Seen.After.second]);
}

} // namespace iselfuzz
