#include "target/explain/dag/NearestPatterns.h"

#include "target/explain/Wording.h"
#include "target/explain/dag/FeatureTrial.h"
#include "target/explain/dag/Mismatch.h"
#include "target/explain/dag/Notation.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/CodeGen/SelectionDAGISel.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

static constexpr size_t PatternsShown = 4;

namespace {
struct Candidate {
  TablePattern Pattern;
  MatchOutcome Outcome;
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

/// Where any integer will do as a store's value, a sound pattern that rejects
/// the address would often take the value as one. A swapped pattern shows in
/// what it asks of the value.
static bool mayBeSwapped(const Candidate &Near, const SDNode &Root) {
  constexpr uint8_t StoredValue = 1;
  return any_of(Near.Outcome.Failed, [&](unsigned Index) {
    const NodePath &Path = Near.Pattern.Checks[Index].Path;
    return !isa<StoreSDNode>(Root) ||
           (!Path.empty() && Path.front() == StoredValue);
  });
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
  if (mayBeSwapped(Near, *Match.Root))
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

/// The pattern predicate that alone keeps \p Near from matching, if one does.
static std::optional<unsigned> onlyObstacle(const Candidate &Near) {
  if (Near.Outcome.Failed.size() != 1)
    return std::nullopt;
  const PatternCheck &Check = Near.Pattern.Checks[Near.Outcome.Failed.front()];
  if (Check.What != PatternCheck::Subtarget)
    return std::nullopt;
  return Check.Value;
}

static void writeNearest(raw_ostream &OS, std::vector<Candidate> Candidates,
                         const Matcher &Match) {
  // Wording a reason takes experiments, and most far patterns fail alike.
  constexpr size_t PatternsWorded = 40, FlagsShown = 4;
  stable_sort(Candidates, [](const Candidate &A, const Candidate &B) {
    return A.Distance < B.Distance;
  });
  StringSet<> Said;
  SmallVector<std::string> Entries;
  SmallVector<unsigned> Obstacles, Obstructed;
  for (const Candidate &Near :
       ArrayRef(Candidates).take_front(PatternsWorded)) {
    std::string Reasons = reasonsText(Near, Match);
    if (!Said.insert(Reasons).second)
      continue;
    if (std::optional<unsigned> Number = onlyObstacle(Near)) {
      Obstacles.push_back(*Number);
      Obstructed.push_back(Entries.size());
    }
    Entries.push_back(
        formatv("{0,3}. {1}  [at {2}]\n{3}", Said.size(),
                oneLine(patternText(Near.Pattern, *Match.Selector.CurDAG)),
                Near.Pattern.Offset, Reasons));
    if (Entries.size() == PatternsShown)
      break;
  }
  for (const auto &[Index, Flags] :
       zip(Obstructed, enablingFeatures(Obstacles, Match.Selector)))
    if (!Flags.empty())
      Entries[Index] += "     It is on with the feature " +
                        join(ArrayRef(Flags).take_front(FlagsShown), " or ") +
                        ".\n";
  OS << formatv("The nearest of the patterns for it ({0} in all):\n",
                Candidates.size())
     << join(Entries, "")
     << "The target's GenDAGISel.inc has each pattern's source at that offset, "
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
  if (Error Unread = forEachPattern(Failed, [&](const TablePattern &Pattern) {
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
