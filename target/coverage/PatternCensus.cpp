#include "target/coverage/PatternCensus.h"

#include "target/compile/Pipeline.h"
#include "target/compile/SelectorSupport.h"
#include "target/coverage/RuleCensus.h"
#include "target/explain/dag/Notation.h"

#include "llvm/CodeGen/SelectionDAGISel.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

namespace iselfuzz {

static constexpr double CensusSeconds = 60;

Error withSelector(
    const TargetSpec &Target,
    function_ref<Error(const MatchAttempt &, bool IsForSize)> Visit) {
  if (!listsSelector(Target, Selector::DAG))
    return Error::success();
  Error Failure = Error::success();
  bool Visited[2] = {};
  MatchWatch Watch(
      [&](const MatchAttempt &Attempt, function_ref<void()> Match) {
        bool IsForSize = Attempt.Selector->MF->getFunction().hasMinSize();
        if (!std::exchange(Visited[IsForSize], true))
          Failure = joinErrors(std::move(Failure), Visit(Attempt, IsForSize));
        Match();
      });
  auto Compiled = compileInProcess(
      {CaseKind::IR, "define void @f() { ret void }\n"
                     "define void @g() minsize optsize { ret void }"},
      {Target, 2, Selector::DAG, CompileMode::Quick},
      [](StringRef, MachineFunction &) { return false; });
  return joinErrors(std::move(Failure), Compiled.takeError());
}

Prerequisites::Prerequisites(const TablePattern &Pattern) {
  // An immediate's type need not be legal.
  auto IsImmediate = [&](const NodePath &Path) {
    return any_of(Pattern.Checks, [&](const PatternCheck &Check) {
      return (Check.What == PatternCheck::Integer ||
              (Check.What == PatternCheck::Opcode &&
               Check.Value == ISD::TargetConstant)) &&
             Check.Path == Path;
    });
  };
  for (const PatternCheck &Check : Pattern.Checks)
    if (Check.What == PatternCheck::Subtarget)
      Predicates.push_back(Check.Value);
    else if (Check.What == PatternCheck::Type && Check.Value != MVT::iPTR &&
             !is_contained(Types, Check.Value) && !IsImmediate(Check.Path))
      Types.push_back(Check.Value);
}

bool Prerequisites::areMetBy(const SelectionDAGISel &Selector) const {
  return all_of(Types,
                [&](unsigned Number) {
                  MVT Type = static_cast<MVT::SimpleValueType>(Number);
                  return !(Type.isInteger() || Type.isFloatingPoint()) ||
                         Selector.TLI->isTypeLegal(Type);
                }) &&
         all_of(Predicates, [&](unsigned Number) {
           return Selector.CheckPatternPredicate(Number);
         });
}

static Expected<Coverage> allowedInWorker(const TargetSpec &Target) {
  // A target's feature sets share a table, which takes long to read.
  using Classes = std::map<Prerequisites, Coverage>;
  static std::map<std::pair<const uint8_t *, unsigned>, Classes> Tables;
  Coverage Allowed;
  auto Visit = [&](const MatchAttempt &Attempt, bool) -> Error {
    Classes &Known = Tables[{Attempt.Table.data(),
                             Attempt.Selector->MF->getSubtarget().getHwMode()}];
    if (Known.empty())
      if (Error Unread = forEachPattern(Attempt, [&](const TablePattern &Each) {
            Known[Prerequisites(Each)].push_back(
                makeFeature(FeatureKind::Pattern, Each.Offset));
          })) {
        Known.clear();
        return Unread;
      }
    for (const auto &[Needs, Patterns] : Known)
      if (Needs.areMetBy(*Attempt.Selector))
        append_range(Allowed, Patterns);
    return Error::success();
  };
  if (Error Failure = withSelector(Target, Visit))
    return Failure;
  return Allowed;
}
static const Job AllowedJob("allowed-patterns", allowedInWorker);
static const Job AllowedRulesJob("allowed-rules", allowedRules);

Expected<Coverage> allowedPatterns(ArrayRef<TargetSpec> FeatureSets,
                                   Selector Which, Worker &Host) {
  DenseSet<Feature> Any;
  for (const TargetSpec &Set : FeatureSets) {
    Expected<Coverage> Own =
        Host.run(Which == Selector::GlobalISel ? AllowedRulesJob : AllowedJob,
                 Set, CensusSeconds);
    if (!Own)
      return Own.takeError();
    Any.insert(Own->begin(), Own->end());
  }
  Coverage Allowed(Any.begin(), Any.end());
  sort(Allowed);
  return Allowed;
}

namespace {
struct Listing {
  TargetSpec Target;
  Coverage Patterns;
  unsigned MaxExamples;
};
} // namespace

static Error describeEntries(const TargetSpec &Target, const Coverage &Patterns,
                             PatternListener Take) {
  return withSelector(
      Target, [&](const MatchAttempt &Attempt, bool IsForSize) -> Error {
        if (IsForSize)
          return Error::success();
        SelectionDAG &DAG = *Attempt.Selector->CurDAG;
        return forEachPattern(Attempt, [&](const TablePattern &Each) {
          if (binary_search(Patterns,
                            makeFeature(FeatureKind::Pattern, Each.Offset)))
            Take(rootText(Each, DAG), [&] {
              return formatv("{0}  [at {1}]", patternText(Each, DAG),
                             Each.Offset)
                  .str();
            });
        });
      });
}

static Expected<std::vector<PatternGroup>>
describeInWorker(const Listing &Asked) {
  std::map<std::string, PatternGroup> ByRoot;
  auto Describe = kindOf(Asked.Patterns.front()) == FeatureKind::Pattern
                      ? describeEntries
                      : describeRules;
  if (Error Failure =
          Describe(Asked.Target, Asked.Patterns,
                   [&](StringRef Root, function_ref<std::string()> Text) {
                     PatternGroup &Group = ByRoot[Root.str()];
                     if (Group.Count++ < Asked.MaxExamples)
                       Group.Examples.push_back(Text());
                   }))
    return Failure;
  std::vector<PatternGroup> Groups;
  for (auto &[Root, Group] : ByRoot) {
    Group.Root = Root;
    Groups.push_back(std::move(Group));
  }
  std::ranges::stable_sort(Groups, std::greater(), &PatternGroup::Count);
  return Groups;
}
static const Job DescribeJob("describe-patterns", describeInWorker);

Expected<std::vector<PatternGroup>> describePatterns(const Coverage &Patterns,
                                                     const TargetSpec &Target,
                                                     unsigned MaxExamples,
                                                     Worker &Host) {
  if (Patterns.empty())
    return std::vector<PatternGroup>();
  return Host.run(DescribeJob, {Target, Patterns, MaxExamples}, CensusSeconds);
}

Coverage unfiredPatterns(FeatureKind Kind, const Coverage &Allowed,
                         const Coverage &Fired) {
  Coverage Left;
  std::ranges::set_difference(Allowed, Fired, std::back_inserter(Left));
  erase_if(Left, [&](Feature Each) { return kindOf(Each) != Kind; });
  return Left;
}

} // namespace iselfuzz
