#include "triage/Families.h"

#include "llvm/Support/Regex.h"

namespace iselfuzz {

namespace {
struct Family {
  Verdict Kind;
  Regex Members;
  StringRef Name;
};
} // namespace

std::string withFamilyNames(std::string Cause, Verdict Kind) {
  using enum Verdict;
  // No name may match its own pattern.
  static const Family Families[] = {
      {Miscompile,
       {"(G_[SU](ADD|SUB)[EO] )*G_[SU](ADD|SUB)E( G_[SU](ADD|SUB)[EO])*"},
       "carry"},
      {Miscompile, {"G_FPTO[SU]I_SAT"}, "G_FPTOI_SAT"},
      {Miscompile, {"G_ABD[SU]"}, "G_ABD"},
      {Miscompile, {"_ZERO_UNDEF"}, ""},
      {Miscompile, {"\\[[su]itofp\\]"}, "[itofp]"},
      {Crash,
       {"TargetLowering::softenSetCCOperands"},
       "DAGTypeLegalizer::SoftenFloat"},
      {Crash, {"SoftenFloat[A-Za-z_]+"}, "SoftenFloat"},
      {Crash,
       {"ArtifactValueFinder::tryCombine[A-Za-z]+"},
       "ArtifactValueFinder"},
      {Crash, {"_[SU](DIV|REM) "}, "_DIV "},
      {Crash, {"\\[(vector )?[su]div\\.fix(\\.sat)?\\]"}, "[div.fix]"},
      {Crash, {"\\[(vector )?ll?r(ound|int)\\]"}, "[to-long]"},
      {Crash, {"SelectionDAG::getMem(cpy|move|set)"}, "SelectionDAG::getMem"},
      {Crash, {"::getInstrPartialMappingIdxs"}, "::getInstrMapping"},
      {Hang,
       {"^hang [^ ]+ gisel: [A-Za-z0-9]+(Pre|Post)(LegalizerCombiner)"},
       "hang any gisel: \\1\\2"},
      {Hang, {"G_CT(LZ|TZ|POP)(_ZERO_UNDEF)?"}, "bit-count"},
      {Hang, {"G_(LOAD|STORE)"}, "access"},
      {Verifier, {"G_((ANY|S|Z)EXT|TRUNC)$"}, "cast"}};
  for (const Family &Each : Families)
    while (Each.Kind == Kind && Each.Members.match(Cause))
      Cause = Each.Members.sub(Each.Name, Cause);
  return Cause;
}

} // namespace iselfuzz
