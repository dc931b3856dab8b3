#include "fuzzers/mir/RandomBody.h"

#include "llvm/Support/SaveAndRestore.h"

namespace iselfuzz {

RandomBody::RandomBody(CaseFunction &Case, Chooser &Choose, uint64_t Seed,
                       unsigned LLVMVersion)
    : Body(Case, Seed, LLVMVersion), Choose(Choose) {
  for (Register Parameter : drop_begin(Case.Parameters, 2))
    Values.push_back({Parameter});
}

/// Notes the trait and says yes, unless steering turns it down.
bool RandomBody::adopt(StringRef Name, LLT Main, LLT Other) {
  std::string Trait = Choose.trait(Name, Main, Other);
  if (!Choose.allows(Rng, Trait))
    return false;
  Traits.push_back(std::move(Trait));
  return true;
}

/// A result that waits for a use comes first, so that instructions form chains.
RandomBody::Value *RandomBody::reuse(LLT Ty, bool MayBeVague) {
  SmallVector<Value *> Fitting;
  for (Value &Candidate : reverse(Values)) {
    if (typeOf(Candidate.Reg) != Ty || (Candidate.IsVague && !MayBeVague))
      continue;
    if (Candidate.IsPending ||
        (B.getMRI()->use_empty(Candidate.Reg) && OperandsTaken == 0))
      return &Candidate;
    Fitting.push_back(&Candidate);
  }
  double Chance = std::min(0.85, 0.15 * Fitting.size());
  return Rng.chance(Chance) ? Rng.pick(Fitting) : nullptr;
}

Register RandomBody::makeConstant(LLT Ty) {
  LLT Element = Ty.getScalarType();
  bool AsFloat =
      canBeFloat(Ty) && Rng.chance(0.15) &&
      Target.Allowed.has(TargetOpcode::G_FCONSTANT, Element, LLT()) &&
      adopt("float-constant", Ty);
  auto DrawLane = [&] {
    return (AsFloat ? B.buildFConstant(Element, drawFloat(widthOf(Ty)))
                    : B.buildConstant(Element, drawInteger(widthOf(Ty))))
        .getReg(0);
  };
  SmallVector<Register> Lanes(lanesOf(Ty), DrawLane());
  if (!Ty.isVector())
    return Lanes.front();
  if (Rng.chance(0.4))
    for (Register &Lane : MutableArrayRef(Lanes).drop_front().take_front(7))
      Lane = DrawLane();
  return B.buildBuildVector(Ty, Lanes).getReg(0);
}

Register RandomBody::makeFresh(LLT Ty) {
  SaveAndRestore Deeper(RouteDepth, RouteDepth + 1);
  if (Ty == LLT::scalar(1) && Rng.chance(0.5)) {
    LLT Compared = Rng.pick({Target.Word, LLT::scalar(32)});
    auto Predicate =
        CmpInst::Predicate(Rng.between(CmpInst::ICMP_EQ, CmpInst::ICMP_SLE));
    Register Left = operand(Compared);
    return B.buildICmp(Predicate, Ty, Left, operand(Compared)).getReg(0);
  }
  if (isPlainType(Target, Ty))
    return load(Ty, freshInput(bytesOf(Ty)));
  const Route &Way = Choose.route(Rng, Direction::In, Ty);
  Traits.push_back(Choose.trait(Way, Direction::In, Ty));
  return Way.Build(*this, Ty);
}

Register RandomBody::take(LLT Ty, bool MayBeVague) {
  Value *Known = reuse(Ty, MayBeVague);
  bool IsFirst = OperandsTaken++ == 0;
  if (Known) {
    // Now and then a result is both used and observed.
    Known->IsPending = Known->IsPending && !IsFirst && Rng.chance(0.15);
    Tainted |= Known->IsVague;
    return Known->Reg;
  }
  if (!Ty.isPointerOrPointerVector() &&
      Rng.chance(IsFirst || RouteDepth > 0 ? 0.04 : 0.35) &&
      (isPlainType(Target, Ty) || adopt("constant", Ty)))
    return makeConstant(Ty);
  Register Fresh = makeFresh(Ty);
  Values.push_back({Fresh});
  return Fresh;
}

Register RandomBody::piece(LLT Ty) {
  if (OperandsTaken == 0 || !Rng.chance(0.08) || !adopt("undefined", Ty))
    return take(Ty, /*MayBeVague=*/true);
  Tainted = true;
  return B.buildUndef(Ty).getReg(0);
}

void RandomBody::observe(Register Reg) {
  LLT Ty = typeOf(Reg);
  if (Ty == AwaitedType && !Returned) {
    Returned = Reg;
    return;
  }
  if (isPlainType(Target, Ty)) {
    store(Reg, freshOutput(bytesOf(Ty)));
    return;
  }
  const Route &Way = Choose.route(Rng, Direction::Out, Ty);
  Traits.push_back(Choose.trait(Way, Direction::Out, Ty));
  Way.TakeApart(*this, Reg, [&](Register Part) { observe(Part); });
}

void RandomBody::observePendingFrom(size_t First) {
  for (Value &Result : drop_begin(Values, First))
    if (std::exchange(Result.IsPending, false))
      observe(Result.Reg);
}

LLT RandomBody::nextMainType() {
  for (const Value &Result : reverse(Values))
    if (Result.IsPending && Rng.chance(0.85))
      return typeOf(Result.Reg);
  if (!Values.empty() && Rng.chance(0.5))
    return typeOf(Rng.pick(Values).Reg);
  return Choose.type(Rng);
}

void RandomBody::step(LLT Preferred) {
  constexpr unsigned MaxNesting = 2;
  std::optional<TypedOpcode> Next = Choose.instruction(Rng, Preferred);
  while (!Next || (Nesting == MaxNesting &&
                   is_contained({TargetOpcode::G_PHI, TargetOpcode::G_BRJT},
                                Next->Opcode)))
    Next = Choose.instruction(Rng, nextMainType());
  step(*Next);
}

void RandomBody::step(const TypedOpcode &Next) {
  Traits.push_back(
      Choose.trait(opcodeNames()[Next.Opcode], Next.Main, Next.Other));
  emit(Next);
}

void RandomBody::emit(const TypedOpcode &Next) {
  SaveAndRestore Untainted(Tainted, false);
  SaveAndRestore NoneTaken(OperandsTaken, 0U);
  emitInstruction(*this, Next);
}

/// A pointer parameter is the only way into some address spaces, and chance
/// alone would seldom add an access to a function that has one.
void RandomBody::accessIfPointerIsPassed(unsigned Opcode, LLT Ty) {
  if (any_of(drop_begin(Case.Parameters, 2),
             [&](Register Passed) { return typeOf(Passed).isPointer(); }) &&
      Rng.chance(0.6) && acceptsType(operationOf(Opcode), Ty) &&
      adopt(Opcode, Ty))
    emit({Opcode, Ty, Ty});
}

Register RandomBody::conditionalValue(LLT Ty) {
  SaveAndRestore Deeper(Nesting, Nesting + 1);
  size_t Outer = Values.size();
  if (Rng.chance(0.5))
    step(Ty);
  Register Chosen = piece(Ty);
  observePendingFrom(Outer);
  Values.truncate(Outer);
  return Chosen;
}

Register RandomBody::nextInLoop(Register Carried) {
  SaveAndRestore Deeper(Nesting, Nesting + 1);
  result(Carried);
  step(typeOf(Carried));
  Register Next = operand(typeOf(Carried));
  result(Next);
  return Next;
}

Register RandomBody::fill(unsigned Steps, LLT Theme, LLT ReturnType,
                          std::optional<TypedOpcode> Required) {
  accessIfPointerIsPassed(TargetOpcode::G_LOAD, Theme);
  unsigned RequiredAt = Required ? Rng.below(Steps) : Steps;
  for (unsigned Step = 0; Step < Steps; ++Step)
    if (Required && Step == RequiredAt)
      step(*Required);
    else
      step(Step == 0 ? Theme : nextMainType());
  accessIfPointerIsPassed(TargetOpcode::G_STORE, nextMainType());
  AwaitedType = ReturnType;
  observePendingFrom(0);
  return Returned || !ReturnType.isValid() ? Returned : operand(ReturnType);
}

} // namespace iselfuzz
