#include "target/explain/dag/NearestPatterns.h"

#include "target/explain/Wording.h"
#include "target/explain/dag/Mismatch.h"
#include "target/explain/dag/Notation.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/CodeGen/SelectionDAGISel.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

static constexpr size_t PatternsShown = 4;

namespace {
struct Candidate {
  TablePattern Pattern;
  Comparison Outcome;
  /// What would make it match.
  std::optional<Exchange> Swap;
  unsigned Distance = 0;
};
} // namespace

/// How far a failed check puts a pattern from the node. A pattern for the same
/// operation on the same types and memory is most likely the one that was
/// meant.
static unsigned weightOf(const PatternCheck &Check) {
  switch (Check.What) {
  case PatternCheck::Subtarget:
    return 2;
  case PatternCheck::NodePredicate:
    return Check.Path.empty() ? 5 : 3;
  case PatternCheck::Type:
  case PatternCheck::CondCode:
  case PatternCheck::TypeOperand:
    return 5;
  default:
    return 4;
  }
}

static std::optional<Exchange> matchingSwap(const Candidate &Near,
                                            Matcher &Match) {
  constexpr unsigned MaxOperands = 6;
  const SDNode &Root = *Match.Root;
  SmallVector<uint8_t> Movable;
  for (uint8_t Index = 0; Index < std::min(Root.getNumOperands(), MaxOperands);
       ++Index) {
    SDValue Operand = Root.getOperand(Index);
    // The last of a load's or store's operands is an offset that it lacks.
    if (Operand.getValueType() != MVT::Other &&
        Operand.getValueType() != MVT::Glue && !Operand.isUndef())
      Movable.push_back(Index);
  }
  for (uint8_t First : Movable)
    for (uint8_t Second : Movable)
      if (First < Second &&
          Match.compare(Near.Pattern, {First, Second}).matches())
        return Exchange(First, Second);
  return std::nullopt;
}

static Candidate measure(const TablePattern &Pattern, Matcher &Match) {
  Candidate Near{.Pattern = Pattern, .Outcome = Match.compare(Pattern)};
  Near.Distance = Near.Outcome.Skipped;
  for (unsigned Index : Near.Outcome.Failed)
    Near.Distance += weightOf(Pattern.Checks[Index]);
  if (!Near.Outcome.Failed.empty())
    Near.Swap = matchingSwap(Near, Match);
  if (Near.Swap)
    Near.Distance = 1;
  return Near;
}

static std::string reasonsText(const Candidate &Near, const Matcher &Match) {
  constexpr size_t ReasonsShown = 3;
  ArrayRef<unsigned> Failed = Near.Outcome.Failed;
  std::string Text;
  auto Add = [&](const Twine &Line) { Text += ("     " + Line + "\n").str(); };
  for (unsigned Index : Failed.take_front(ReasonsShown))
    Add("fails: " + mismatchText(Near.Pattern.Checks[Index], Match));
  if (Failed.size() > ReasonsShown)
    Add("and " + Twine(Failed.size() - ReasonsShown) + " more");
  if (Near.Swap)
    Add(formatv("It would match with operands {0} and {1} swapped.",
                unsigned{Near.Swap->first}, unsigned{Near.Swap->second}));
  if (Failed.empty())
    Add("No check that could be made here fails. LLVM also refuses a pattern "
        "whose chains it cannot merge.");
  return Text;
}

static void writeNearest(raw_ostream &OS, std::vector<Candidate> Candidates,
                         const Matcher &Match) {
  // Wording a reason takes experiments, and most far patterns fail alike.
  constexpr size_t PatternsWorded = 40;
  stable_sort(Candidates, [](const Candidate &A, const Candidate &B) {
    return A.Distance < B.Distance;
  });
  OS << formatv("The nearest of the patterns for it ({0} in all):\n",
                Candidates.size());
  StringSet<> Said;
  for (const Candidate &Near :
       ArrayRef(Candidates).take_front(PatternsWorded)) {
    std::string Reasons = reasonsText(Near, Match);
    if (!Said.insert(Reasons).second)
      continue;
    OS << formatv("{0,3}. {1}  [at {2}]\n{3}", Said.size(),
                  oneLine(patternText(Near.Pattern, *Match.Selector.CurDAG)),
                  Near.Pattern.Offset, Reasons);
    if (Said.size() == PatternsShown)
      break;
  }
  OS << "The target's GenDAGISel.inc has each pattern's source at that offset, "
        "and its predicates by number.\n";
}

static bool hasInside(const TablePattern &Pattern, unsigned Opcode) {
  return !intrinsicOperand(Opcode) &&
         any_of(Pattern.Checks, [&](const PatternCheck &Check) {
           return Check.What == PatternCheck::Opcode && Check.Value == Opcode;
         });
}

std::string nearestPatternsText(const MatchAttempt &Failed) {
  SelectionDAG &DAG = *Failed.Selector->CurDAG;
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "As a pattern, the node is "
     << oneLine(treeText(SDValue(Failed.Node, 0), DAG, 2)) << '\n';

  Matcher Match(Failed);
  std::vector<Candidate> Candidates;
  std::vector<TablePattern> Enclosing;
  if (Error Unread =
          forEachPattern(Failed.Table, [&](const TablePattern &Pattern) {
            if (Match.isCandidate(Pattern))
              Candidates.push_back(measure(Pattern, Match));
            else if (Enclosing.size() < PatternsShown &&
                     hasInside(Pattern, Failed.Node->getOpcode()))
              Enclosing.push_back(Pattern);
          }))
    return Text + "No pattern can be shown: " + toString(std::move(Unread)) +
           ".\n";

  if (!Candidates.empty()) {
    writeNearest(OS, std::move(Candidates), Match);
    return Text;
  }
  OS << "No pattern has " << Failed.Node->getOperationName(&DAG)
     << " at its root.";
  if (!Enclosing.empty())
    OS << " It is matched only as a part of patterns such as:";
  OS << '\n';
  for (const TablePattern &Pattern : Enclosing)
    OS << formatv("  {0}  [at {1}]\n", oneLine(patternText(Pattern, DAG)),
                  Pattern.Offset);
  return Text;
}

} // namespace iselfuzz
