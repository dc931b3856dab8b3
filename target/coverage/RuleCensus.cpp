#include "target/coverage/RuleCensus.h"

#include "target/compile/Pipeline.h"
#include "target/compile/SelectorSupport.h"
#include "target/coverage/RuleNotation.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

namespace iselfuzz {

using TableVisitor =
    function_ref<void(const MarkedTable &, const RuleTerms &, StringRef Pass,
                      const MachineFunction &)>;

/// Shows \p Visit each table at work: in an ordinary function, in one that is
/// optimized for size, and at -O0, which has a combiner of its own.
static Error withTables(const TargetSpec &Target, TableVisitor Visit) {
  if (!listsSelector(Target, Selector::GlobalISel))
    return Error::success();
  // Every selector leaves this operation to its table.
  constexpr const char *Function = "define i32 @{0}(i32 %a, i32 %b) {1} {{\n"
                                   "  %r = xor i32 %a, %b\n"
                                   "  ret i32 %r\n"
                                   "}\n";
  TestCase Case{CaseKind::IR,
                formatv(Function, "f", "").str() +
                    formatv(Function, "g", "minsize optsize").str()};
  std::vector<std::pair<const MarkedTable *, RuleTerms>> Told;
  RuleWatch Watch;
  Watch.OnTerms = [&](const MarkedTable &Table, const RuleTerms &Terms) {
    Told.emplace_back(&Table, Terms);
  };
  auto AfterPass = [&](StringRef Pass, MachineFunction &MF) {
    for (const auto &[Table, Terms] : std::exchange(Told, {}))
      Visit(*Table, Terms, Pass, MF);
    Watch.notePass(MF);
    return Pass != "instruction-select";
  };
  for (unsigned Level : {2, 0})
    if (Error Failure =
            compileInProcess(
                Case, {Target, Level, Selector::GlobalISel, CompileMode::Quick},
                AfterPass)
                .takeError())
      return Failure;
  return Error::success();
}

Expected<Coverage> allowedRules(const TargetSpec &Target) {
  // A target's feature sets share the tables, which take long to read.
  using ByFeatures = std::map<std::optional<unsigned>, Coverage>;
  static std::map<const MarkedTable *, ByFeatures> Tables;
  Coverage Allowed;
  if (Error Failure = withTables(Target, [&](const MarkedTable &Table,
                                             const RuleTerms &Terms, StringRef,
                                             const MachineFunction &) {
        ByFeatures &Known = Tables[&Table];
        if (Known.empty())
          Table.forEachRule([&](RuleSteps Rule) {
            Known[featuresOf(Rule)].push_back(Table.featureOf(Rule));
          });
        for (const auto &[Needed, Rules] : Known)
          if (!Needed || Terms.Features.contains(*Needed))
            append_range(Allowed, Rules);
      }))
    return Failure;
  return Allowed;
}

Error describeRules(const TargetSpec &Target, const Coverage &Rules,
                    PatternListener Take) {
  DenseSet<Feature> Left(Rules.begin(), Rules.end());
  DenseSet<const MarkedTable *> Read;
  return withTables(Target, [&](const MarkedTable &Table,
                                const RuleTerms &Terms, StringRef Pass,
                                const MachineFunction &MF) {
    if (!Read.insert(&Table).second)
      return;
    Table.forEachRule([&](RuleSteps Rule) {
      if (!Left.erase(Table.featureOf(Rule)))
        return;
      RuleText Text =
          describeRule(Rule, Terms, *MF.getSubtarget().getInstrInfo());
      std::optional<unsigned> Number = combinerNumberOf(Rule);
      Take(Number ? formatv("{0} in {1}", Text.Root, Pass).str() : Text.Root,
           [&] {
             // The generated file has a label where a rule ends.
             return Text.Whole +
                    (Number ? formatv("  [rule {0}]", *Number).str()
                            : formatv("  [before {0}]", Rule.back().End).str());
           });
    });
  });
}

} // namespace iselfuzz
