#include "oracles/core/Judgement.h"

namespace iselfuzz {

static StringRef leadOf(Obstacle Why) {
  switch (Why) {
  case Obstacle::Refused:
    return "the backend declines the case: ";
  case Obstacle::Unreadable:
    return "the compiler cannot read the case: ";
  case Obstacle::SlowVerifier:
    return "the verifier ran ";
  case Obstacle::NotRun:
    return "compiled and verified; ";
  case Obstacle::UnclearConvention:
    return "the selectors may pass these types differently";
  default:
    return "";
  }
}

Verdict Judgement::verdict() const {
  if (agreement())
    return Verdict::Pass;
  if (miscompile())
    return Verdict::Miscompile;
  if (!failure())
    return stoppedBy(Obstacle::NotRun) ? Verdict::Compiled
                                       : Verdict::Inconclusive;
  switch (failure()->What) {
  case CompileFailure::Kind::Hang:
    return Verdict::Hang;
  case CompileFailure::Kind::Verifier:
    return Verdict::Verifier;
  case CompileFailure::Kind::Selection:
    return Verdict::SelectionFailure;
  default:
    return Verdict::Crash;
  }
}

std::string Judgement::reason() const {
  if (failure())
    return failure()->Message;
  if (miscompile() && Executed)
    return "";
  if (miscompile())
    return blame().Pass.empty()
               ? "the code was not run"
               : "seen between the passes, not by running the code";
  if (agreement())
    return agreement()->NeededOwnCaller
               ? leadOf(Obstacle::UnclearConvention).str()
               : "";
  const auto &[Why, Detail] = std::get<NotJudged>(Outcome);
  return leadOf(Why).str() + Detail;
}

bool Judgement::hasCode() const {
  const auto *Stopped = std::get_if<NotJudged>(&Outcome);
  return Stopped ? Stopped->Why >= Obstacle::NotRun : !failure();
}

const Blame &Judgement::blame() const {
  static const Blame Nobody;
  if (failure())
    return failure()->Blamed;
  return miscompile() ? miscompile()->Blamed : Nobody;
}

std::string Judgement::culprit() const {
  if (failure() && !failure()->loops())
    return failure()->Instruction;
  if (blame().IsConvention)
    return ConventionCulprit.str();
  std::string Steps = printSteps(blame().Steps);
  return Steps.empty() || blame().Maker.empty()
             ? Steps
             : Steps + " in " + blame().Maker;
}

} // namespace iselfuzz
