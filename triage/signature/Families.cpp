#include "triage/signature/Families.h"

#include "target/ops/Operation.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace iselfuzz {

namespace {
struct Renaming {
  Verdict Kind;
  Regex Members;
  StringRef Name;
};
} // namespace

/// A pattern for the generic opcode of any of \p Members.
static std::string anyOpcode(auto Members) {
  return "(" + join(map_range(Members, std::mem_fn(&Operation::name)), "|") +
         ")";
}

/// A pattern for the name in a shape of any of \p Members.
static std::string anyIR(auto Members) {
  SmallVector<std::string> Names;
  for (const Operation &Op : Members) {
    StringRef Name = Op.IR.name();
    Name.consume_front("llvm.");
    Names.push_back(Regex::escape(Name));
  }
  return "(" + join(Names, "|") + ")";
}

std::string withFamilyNames(std::string Cause, Verdict Kind) {
  using enum Verdict;
  static const std::string Carries = anyOpcode(operationsIn(Family::CarryOut));
  auto FixedPointDivisions = make_filter_range(
      operationsIn(Family::Division),
      [](const Operation &Op) { return Op.Rule == TypeRule::FixedPoint; });
  // No name may match its own pattern.
  static const Renaming Renamings[] = {
      {Miscompile,
       {"(" + Carries + " )*" + anyOpcode(operationsIn(Family::CarryIn)) +
        "( " + Carries + ")*"},
       "carry"},
      {Miscompile,
       {anyOpcode(operationsIn(Family::SaturatingConversion))},
       "G_FPTOI_SAT"},
      {Miscompile,
       {anyOpcode(operationsIn(Family::AbsoluteDifference))},
       "G_ABD"},
      {Miscompile, {"_ZERO_UNDEF"}, ""},
      {Miscompile,
       {"\\[" + anyIR(operationsWith(TypeRule::IntegerToFloat)) + "\\]"},
       "[itofp]"},
      {Crash,
       {"TargetLowering::softenSetCCOperands"},
       "DAGTypeLegalizer::SoftenFloat"},
      {Crash, {"SoftenFloat[A-Za-z_]+"}, "SoftenFloat"},
      {Crash,
       {"ArtifactValueFinder::tryCombine[A-Za-z]+"},
       "ArtifactValueFinder"},
      {Crash, {"_[SU](DIV|REM) "}, "_DIV "},
      {Crash,
       {"\\[(vector )?" + anyIR(FixedPointDivisions) + "\\]"},
       "[div.fix]"},
      {Crash,
       {"\\[(vector )?" + anyIR(operationsWith(TypeRule::FloatToLong)) + "\\]"},
       "[to-long]"},
      {Crash, {"SelectionDAG::getMem(cpy|move|set)"}, "SelectionDAG::getMem"},
      {Crash, {"::getInstrPartialMappingIdxs"}, "::getInstrMapping"},
      {Hang,
       {"^hang [^ ]+ gisel: [A-Za-z0-9]+(Pre|Post)(LegalizerCombiner)"},
       "hang any gisel: \\1\\2"},
      {Hang, {anyOpcode(operationsWith(TypeRule::Count))}, "bit-count"},
      {Hang, {anyOpcode(operationsIn(Family::Access))}, "access"},
      {Verifier, {anyOpcode(operationsIn(Family::IntegerCast)) + "$"}, "cast"}};
  for (const Renaming &Each : Renamings)
    while (Each.Kind == Kind && Each.Members.match(Cause))
      Cause = Each.Members.sub(Each.Name, Cause);
  return Cause;
}

} // namespace iselfuzz
