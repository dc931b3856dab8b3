#include "fuzzers/late/Routine.h"

#include "fuzzers/ir/Pattern.h"
#include "fuzzers/ir/RelatedConstants.h"
#include "target/arch/Architecture.h"
#include "target/profile/ProgramFilter.h"

namespace iselfuzz::irgen {

/// Registers run short only if most variables want the same kind.
void Routine::declareVariables() {
  auto IsAllowed = [&](Type *Ty) {
    return !D.Knobs.Limits || D.Knobs.Limits->has(Ty);
  };
  unsigned Word = D.layout().getPointerSizeInBits();
  SmallVector<Type *> Integers, Others;
  for (unsigned Width : {Word, Word, Word, 32U, 32U, 32U, 8U, 16U, 2 * Word})
    if (Width == Word || IsAllowed(B.getIntNTy(Width)))
      Integers.push_back(B.getIntNTy(Width));
  for (LegalType Each : Legal)
    if (Type *Ty = Each.in(B.getContext());
        IsAllowed(Ty) && (Each.IsFloat ? Each.Width > 16 : Each.Lanes > 1))
      Others.append(Each.Lanes == 1 ? 4 : 1, Ty);
  Type *First = Rng.pick(Integers), *Second = Rng.pick(Integers);
  Type *Other = Others.empty() ? First : Rng.pick(Others);
  double OtherShare = Rng.pick({0.0, 0.0, 0.0, 0.3, 0.9});

  Numbers = count(Style.Variables);
  uint64_t Read = 0;
  for (unsigned Index : seq(Numbers)) {
    Type *Ty = Index >= 2 && Rng.chance(OtherShare) ? Other
               : Index < 2 || Rng.chance(0.7)       ? First
                                                    : Second;
    Value *Initial = nullptr;
    if (Index >= 4 && Rng.chance(0.12)) {
      Initial = constant(Ty);
    } else if (Index < 6 && Index != 1 && D.hasRoomForParameters()) {
      Initial = D.addParameter(Ty);
    } else if (Ty->isScalableTy()) {
      Initial = B.CreateAlignedLoad(Ty, B.CreateConstGEP1_32(Ty, Input, Index),
                                    Align(8));
    } else {
      Align Alignment(std::min<uint64_t>(D.Memory.sizeOf(Ty), 16));
      Read = alignTo(Read, Alignment);
      Initial = B.CreateAlignedLoad(Ty, offset(Input, Read), Alignment);
      Read += D.Memory.sizeOf(Ty);
    }
    Now.Variables.emplace_back(Initial);
  }
}

Routine::Handle &Routine::anyVariable() {
  return Now.Variables[Rng.below(Numbers)];
}

Routine::Handle *Routine::variableOf(Type *Ty, const Value *Except) {
  Handle *Found = nullptr;
  size_t First = Rng.below(Numbers);
  First += Rng.chance(0.3) && Twists;
  for (unsigned Step = 0; Step != Numbers; ++Step) {
    Handle &Next = Now.Variables[(First + Step) % Numbers];
    if (Next->getType() != Ty)
      continue;
    Found = &Next;
    if (Next != Except)
      break;
  }
  return Found;
}

Routine::Handle &Routine::integerVariable() {
  while (true)
    if (Handle &Next = anyVariable(); Next->getType()->isIntegerTy())
      return Next;
}

Value *Routine::resize(Value *Number, Type *Ty) {
  return B.CreateIntCast(Number, Ty, Rng.chance(0.5));
}

Constant *Routine::constant(Type *Ty) {
  Constant *Drawn = RelatedConstants(D).next(
      Ty, Rng.pick({ConstantClass::Small, ConstantClass::Boundary,
                    ConstantClass::Boundary}));
  if (auto *Number = dyn_cast<ConstantInt>(Drawn); Number && Twists)
    return ConstantInt::get(Ty, Number->getValue() + 1);
  return Drawn;
}

Value *Routine::partnerOf(Value *Like, double ConstantShare) {
  if (Rng.chance(ConstantShare))
    return constant(Like->getType());
  return *variableOf(Like->getType(), Like);
}

void Routine::mixInto(Handle &Variable, Value *Other) {
  Variable =
      applyPattern(D,
                   Other->getType()->isFPOrFPVectorTy() ? "{fadd|fsub}(x, y)"
                                                        : "{add|sub|xor}(x, y)",
                   {Variable, Other});
}

/// Most keep every bit of x in play, so that an early error shows at the end.
static constexpr const char *IntegerUpdate =
    "{{add|sub|xor}(x, y)|{add|sub}(x, y)|sub(y, x)|{and|or|mul}(x, y)|"
    "{add|sub}(x, {1|-1|C})|{add|xor|and|or}(x, C)|{add|sub}(x, mul(y, z))|"
    "{add|sub|xor}(x, {shl|lshr|ashr}(y, K))|{shl|lshr|ashr}(x, {1|K})|"
    "{add|xor}(x, {shl|lshr}(y, and(z, T-1)))|fshl(x, x, K)|sub(0, x)|"
    "{add|sub}(x, {zext|sext}(n:trunc(y)))|and(x, not(y))|"
    "{add|sub}(x, {zext|sext}(cmp(y, z)))|add(x, {smin|umax}(y, z))}";
static constexpr const char *FloatUpdate =
    "{{fadd|fsub|fmul}(x, {y|y|2|0.5})|fneg(x)|fma(y, z, x)|"
    "fadd(x, fmul(y, z))}";

void Routine::compute() {
  Handle &X = anyVariable();
  Type *Ty = X->getType();
  Value *Y = partnerOf(X, 0.15), *Z = *variableOf(Ty, Y);
  if (Ty->isIntegerTy() && Rng.chance(0.2))
    Y = resize(integerVariable(), Ty);
  Value *Result = nullptr;
  if (!D.tryWithinLimits([&] {
        return (Result = applyPattern(
                    D, Ty->isFPOrFPVectorTy() ? FloatUpdate : IntegerUpdate,
                    {X, Y, Z}));
      }))
    return;
  X = Result;
  if (Ty->isIntegerTy())
    Now.Computed = Result;
}

/// These cost nothing in IR, but become copies and constants on the edges.
void Routine::copy() {
  Handle &To = anyVariable();
  Handle &From = *variableOf(To->getType(), To);
  Value *Old = To;
  switch (Rng.below(4)) {
  case 0:
    mixInto(From, Old);
    To = constant(Old->getType());
    break;
  case 1:
    To = From;
    mixInto(From, Old);
    break;
  default:
    To = From;
    From = Old;
  }
}

void Routine::select() {
  Value *Condition = condition();
  for (unsigned Left = Rng.pick({1, 1, 2, 3}); Left != 0; --Left) {
    // What comes between may clobber the flags.
    if (Rng.chance(0.3))
      compute();
    Handle &X = Rng.chance(0.8) ? integerVariable() : anyVariable();
    Value *Other = partnerOf(X, 0.3);
    X = applyPattern(D,
                     X->getType()->isIntegerTy()
                         ? "select(z, {x, y|y, x|add(x, y), x|x, add(x, 1)|"
                           "xor(x, y), x|sub(0, x), x|x, not(y)})"
                         : "select(z, {x, y|y, x})",
                     {X, Other, Condition});
  }
}

/// A stand-in clobbers all that it may, and shows what it was given.
void Routine::call() {
  if (D.Knobs.Limits && !D.Knobs.Limits->hasOperation(Instruction::Call))
    return;
  Handle &Result = integerVariable();
  SmallVector<Value *, 12> Arguments = {*variableOf(Result->getType())};
  unsigned Count = D.Knobs.Limits ? 2 : Rng.pick({1, 2, 3, 4, 6, 11});
  while (Arguments.size() < Count)
    if (Value *Next = anyVariable(); !Next->getType()->isScalableTy())
      Arguments.push_back(Rng.chance(0.15) ? constant(Next->getType()) : Next);
  SmallVector<Type *, 12> Types(
      map_range(Arguments, [](Value *Each) { return Each->getType(); }));

  // Similar arms call the same function.
  std::string Name = "callee" + std::to_string(Rng.below(1000));
  auto *Signature = FunctionType::get(Result->getType(), Types, false);
  Triple Machine(D.module().getTargetTriple());
  std::vector Own = architectureOf(Machine).Conventions(Machine);
  CallingConv::ID Convention = CallingConv::C;
  if (D.Knobs.IsHosted && !Own.empty() && Rng.chance(0.1))
    Convention = Rng.pick(Own);
  bool IsDefined = Rng.chance(0.15) || !D.Knobs.IsHosted;
  Function *Callee = D.module().getFunction(Name);
  if (!Callee || Callee->getFunctionType() != Signature) {
    Callee = Function::Create(Signature, GlobalValue::ExternalLinkage, Name,
                              D.module());
    Callee->setCallingConv(Convention);
    if (IsDefined) {
      IRBuilder<> Inside(BasicBlock::Create(B.getContext(), "", Callee));
      Value *Sum = Callee->getArg(0);
      for (Argument &Each : drop_begin(Callee->args()))
        if (Each.getType() == Sum->getType())
          Sum = Inside.CreateSub(&Each, Sum);
      Inside.CreateRet(Sum);
    }
  }
  CallInst *Call = B.CreateCall(Callee, Arguments);
  Call->setCallingConv(Callee->getCallingConv());
  mixInto(Result, Call);
}

bool Routine::mayBranch() const {
  return !D.Knobs.Limits || D.Knobs.Limits->hasOperation(Instruction::PHI);
}

void Routine::statements(unsigned Count) {
  struct Kind {
    double Weight;
    void (Routine::*Write)();
  };
  double Nested = !mayBranch() || Depth > 1 ? 0 : Depth == 1 ? 0.4 : 1;
  double Memory = !Windows.empty();
  const Kind Kinds[] = {{Style.Compute, &Routine::compute},
                        {Style.Copy * (Depth ? 1 : 0.2), &Routine::copy},
                        {Style.Select, &Routine::select},
                        {Style.Access * Memory, &Routine::access},
                        {Style.Advance * Memory, &Routine::advance},
                        {Style.Call, &Routine::call},
                        {Style.Branch * Nested, &Routine::branch},
                        {Style.Loop * Nested, &Routine::loop},
                        {Style.Temporary * Nested, &Routine::temporary}};
  while (Count-- != 0)
    (this->*Rng.pickWeighted(Kinds).Write)();
}

void Routine::write() {
  {
    Draft::Scaffolding Hidden(D);
    Input = D.addParameter(B.getPtrTy());
    declareVariables();
    for (unsigned Left = count(Style.Pointers); Left != 0; --Left)
      addPointer();
    auto Body = [&] {
      unsigned Objects = count(Style.StackObjects);
      for (unsigned Left = Objects; Left != 0; --Left)
        openStackObject(/*HasLifetime=*/false);
      statements(count(Style.Statements));
      for (unsigned Left = Objects; Left != 0; --Left)
        closeStackObject();
    };
    // A way around the frame is what shrink-wrapping looks for.
    if (Rng.chance(0.25) && mayBranch())
      sometimes(Body);
    else
      Body();
    for (Value *Each : drop_begin(Now.Variables))
      if (!isa<Argument, Constant>(Each))
        Results.store(Each);
  }

  B.CreateXor(Now.Variables[0], Now.Variables[1]);

  Function &F = D.function();
  if (Rng.chance(0.2))
    F.addFnAttr("frame-pointer", "all");
  if (Rng.chance(0.5))
    F.setDoesNotThrow();
  if (Style.StackObjects.first != 0 && D.Knobs.IsHosted && Rng.chance(0.2))
    F.addFnAttr("probe-stack", "inline-asm");
}

} // namespace iselfuzz::irgen
