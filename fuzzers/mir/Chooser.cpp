#include "fuzzers/mir/Chooser.h"

#include "fuzzers/focus/Computations.h"
#include "target/mir/LowLevelTypes.h"

namespace iselfuzz {

static unsigned drawOddWidth(Random &Rng) {
  // Three times a power of two splits in more ways than any other odd width.
  if (Rng.chance(0.35))
    return Rng.pick({24, 48, 96, 192});
  if (Rng.chance(0.55))
    return Rng.pick({4, 7, 12, 31, 33, 40, 56, 63, 65, 72, 80, 127, 160, 384});
  return Rng.between(2, Rng.pick({32, 64, 128, 260}));
}

static LLT drawScalar(Random &Rng) {
  if (Rng.chance(0.45))
    return LLT::scalar(drawOddWidth(Rng));
  return LLT::scalar(Rng.pick(
      {1, 8, 8, 16, 16, 32, 32, 32, 32, 64, 64, 64, 64, 128, 128, 256}));
}

static LLT drawVector(Random &Rng) {
  unsigned Width = Rng.chance(0.8)
                       ? Rng.pick({8, 16, 32, 32, 64})
                       : Rng.pick({1, 1, 4, 7, 12, 24, 33, 48, 96, 128});
  unsigned Lanes =
      Rng.chance(0.3) ? Rng.pick({3, 3, 3, 5, 6, 7, 12}) : Rng.pick({2, 4, 8});
  if (Width >= 8 && !isOddWidth(Width) && Rng.chance(0.4))
    Lanes = Rng.pick({64, 128, 128, 128, 256, 512}) / Width;
  Lanes = std::clamp(Lanes, 2U, std::min(MaxLanes, 512 / Width));
  return vectorOf(Lanes, LLT::scalar(Width));
}

LLT drawType(Random &Rng, ArrayRef<LLT> Pointers) {
  if (Rng.chance(0.06)) {
    LLT Pointer = Rng.chance(0.4) ? Pointers.front() : Rng.pick(Pointers);
    return vectorOf(Rng.pick({1, 1, 1, 2, 2, 3, 4}), Pointer);
  }
  return Rng.chance(0.4) ? drawVector(Rng) : drawScalar(Rng);
}

Chooser::Chooser(const MIRTarget &Target, const Steering &Steer,
                 unsigned LLVMVersion)
    : Target(Target), Steer(Steer) {
  double Total = 0;
  for (const Operation &Row : genericOperations())
    if (Row.Since <= std::max(LLVMVersion, 16U) &&
        Target.Allowed.hasOpcode(Row.Generic)) {
      Rows.push_back(&Row);
      WeightUpTo.push_back(Total += Row.Weight);
    }
}

std::string Chooser::trait(StringRef Name, LLT Main, LLT Other) const {
  return traitOf(Target.Spec.FeatureSet, Name, Main, Other);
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

std::optional<TypedOpcode> Chooser::instruction(Random &Rng, LLT Main) {
  constexpr unsigned Tries = 12;
  for (unsigned Try = 0; Try < Tries; ++Try) {
    double Point = Rng.fraction() * WeightUpTo.back();
    const Operation *Row =
        Rows[lower_bound(WeightUpTo, Point) - WeightUpTo.begin()];
    TypeList Others = secondTypes(*Row, Target, Main);
    if (Others.empty())
      continue;
    LLT Other = Rng.chance(0.3) ? Others.front() : Rng.pick(Others);
    if (allows(Rng, trait(Row->name(), Main, Other)) &&
        (Other == Main || Rng.chance(reachability(Other))))
      return TypedOpcode{Row->Generic, Main, Other};
  }
  return std::nullopt;
}

/// Whether \p Row is \p Word, or has it built around it now and then.
static bool leadsTo(const Operation &Row, StringRef Word) {
  using namespace TargetOpcode;
  if (is_contained(vocabulary::ofOperation(Row.Generic), Word))
    return true;
  const Operation &Wanted = operationNamed(Word);
  if (!Wanted.Generic || Wanted.Rule != TypeRule::None)
    return Word == "globals" && Row.isIn(Family::Access);
  if (Wanted.isIn(Family::Branch))
    return Row.isIn(Family::Branch);
  if (Wanted.Generic == G_STACKSAVE)
    return Row.Rule == TypeRule::DynamicStack;
  return is_contained({G_FRAME_INDEX, G_GLOBAL_VALUE}, Wanted.Generic) &&
         Row.isIn(Family::Access);
}

/// Invalid if \p Word is no type's own name, or if MIR has no such type.
static LLT typeNamed(StringRef Word) {
  LLVMContext Context;
  Type *Ty = vocabulary::typeNamed(Word, Context);
  if (!Ty || Ty->getPrimitiveSizeInBits() > MaxTypeBits)
    return LLT();
  auto *Vector = dyn_cast<FixedVectorType>(Ty);
  unsigned Lanes = Vector ? Vector->getNumElements() : 1;
  return Lanes > MaxLanes
             ? LLT()
             : vectorOf(Lanes, LLT::scalar(Ty->getScalarSizeInBits()));
}

std::optional<TypedOpcode> Chooser::instructionFor(Random &Rng, StringRef Word,
                                                   LLT Preferred) {
  constexpr unsigned Tries = 400, SteeredTries = 60, TriesPerRow = 20;
  bool IsType = vocabulary::namesType(Word);
  std::vector<Operation> Fitting;
  for (const Operation *Row : Rows)
    if (IsType || leadsTo(*Row, Word))
      Fitting.push_back(*Row);
  LLT Named = IsType ? typeNamed(Word) : LLT();
  Operation Row;
  for (unsigned Try = 0; Try < Tries && !Fitting.empty(); ++Try) {
    // An opcode that takes few types needs more than one try.
    if (IsType || Try % TriesPerRow == 0)
      Row = Rng.pickWeighted(Fitting);
    LLT Main = Named.isValid() ? Named
               : Preferred.isValid() && Try < 4
                   ? Preferred
                   : drawType(Rng, Target.Pointers);
    if (IsType && !is_contained(wordsFor(Main, Row.usesFloats()), Word))
      continue;
    TypeList Others = secondTypes(Row, Target, Main);
    if (Others.empty())
      continue;
    LLT Other = Rng.chance(0.3) ? Others.front() : Rng.pick(Others);
    if (Try >= SteeredTries || (allows(Rng, trait(Row.name(), Main, Other)) &&
                                Rng.chance(reachability(Main))))
      return TypedOpcode{Row.Generic, Main, Other};
  }
  return std::nullopt;
}

} // namespace iselfuzz
