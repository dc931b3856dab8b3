#include "fuzzers/mir/Chooser.h"

namespace iselfuzz {

Chooser::Chooser(const MIRTarget &Target, const Steering &Steer,
                 unsigned LLVMVersion)
    : Target(Target), Steer(Steer) {
  double Total = 0;
  for (const OpcodeInfo &Row : opcodeTable())
    if (Row.Since <= std::max(LLVMVersion, 16U) &&
        Target.Allowed.hasOperation(Row.Name)) {
      Rows.push_back(&Row);
      WeightUpTo.push_back(Total += Row.Weight);
    }
}

std::string Chooser::trait(StringRef Operation, LLT Main, LLT Other) const {
  return traitOf(Target.Spec.FeatureSet, Operation, Main, Other);
}

std::string Chooser::trait(const Route &Way, Direction Toward, LLT Ty) const {
  return trait(((Toward == Direction::In ? "from-" : "to-") + Way.Name).str(),
               Ty);
}

bool Chooser::allows(Random &Rng, StringRef Trait) {
  return Rng.chance(Steer.weight(Trait));
}

const Chooser::RouteOdds &Chooser::routeOdds(Direction Toward, LLT Ty) {
  auto [Entry, IsNew] = KnownOdds[unsigned(Toward)].try_emplace(Ty);
  RouteOdds &Odds = Entry->second;
  if (IsNew)
    for (const Route &Way : routes())
      if (Way.Fits(Target, Ty)) {
        double Weight = Steer.weight(trait(Way, Toward, Ty));
        Odds.Routes.push_back({&Way, Way.Weight * Weight});
        Odds.Best = std::max(Odds.Best, Weight);
      }
  return Odds;
}

const Route &Chooser::route(Random &Rng, Direction Toward, LLT Ty) {
  return *Rng.pickWeighted(routeOdds(Toward, Ty).Routes).Way;
}

double Chooser::reachability(LLT Ty) {
  if (!Ty.isValid() || isPlainType(Target, Ty))
    return 1;
  double In = routeOdds(Direction::In, Ty).Best;
  return std::min(In, routeOdds(Direction::Out, Ty).Best);
}

LLT Chooser::type(Random &Rng) {
  while (true)
    if (LLT Ty = drawType(Rng, Target.Pointers);
        Target.Allowed.hasInAnyForm(Ty) && Rng.chance(reachability(Ty)))
      return Ty;
}

std::optional<Chooser::Instruction> Chooser::instruction(Random &Rng,
                                                         LLT Main) {
  constexpr unsigned Tries = 12;
  for (unsigned Try = 0; Try < Tries; ++Try) {
    double Point = Rng.fraction() * WeightUpTo.back();
    const OpcodeInfo *Row =
        Rows[lower_bound(WeightUpTo, Point) - WeightUpTo.begin()];
    TypeList Others = Row->othersFor(Target, Main);
    erase_if(Others, [&](LLT Other) {
      return !Target.Allowed.has(Row->Name, Main, Other);
    });
    if (Others.empty())
      continue;
    LLT Other = Rng.chance(0.3) ? Others.front() : Rng.pick(Others);
    if (allows(Rng, trait(Row->Name, Main, Other)) &&
        (Other == Main || Rng.chance(reachability(Other))))
      return Instruction{Row, {Row->Opcode, Main, Other}};
  }
  return std::nullopt;
}

} // namespace iselfuzz
