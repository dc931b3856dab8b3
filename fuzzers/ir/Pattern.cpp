#include "fuzzers/ir/Pattern.h"

#include "fuzzers/ir/Annotations.h"
#include "fuzzers/ir/Constants.h"
#include "fuzzers/ir/Shuffles.h"
#include "support/compat/IR.h"
#include "target/ops/Operation.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"

#include <array>

namespace iselfuzz::irgen {

/// Copies \p Text up to the end of its alternative, making each choice in it.
static void resolveChoices(StringRef &Text, uint64_t Shared, Random &Rng,
                           SmallVectorImpl<char> &Out) {
  while (!Text.empty() && !StringRef("|}]").contains(Text.front())) {
    char Next = Text.front();
    Text = Text.drop_front();
    if (Next != '{' && Next != '[') {
      if (Next != ' ')
        Out.push_back(Next);
      continue;
    }
    SmallVector<SmallString<32>, 8> Alternatives;
    do
      resolveChoices(Text, Shared, Rng, Alternatives.emplace_back());
    while (Text.consume_front("|"));
    Text = Text.drop_front();
    uint64_t Choice = Next == '[' ? Shared : Rng.next();
    append_range(Out, Alternatives[Choice % Alternatives.size()]);
  }
}

static bool isPredicate(StringRef Name) {
  auto IsNamed = [&](CmpInst::Predicate Predicate) {
    return Name == CmpInst::getPredicateName(Predicate);
  };
  return Name == "cmp" || any_of(CmpInst::ICmpPredicates(), IsNamed) ||
         any_of(CmpInst::FCmpPredicates(), IsNamed);
}

/// Ways to make an operand of which something is known.
static constexpr const char *KnownBitsPatterns[] = {
    "and(x, {1|1|BIT(K)|LOW(K)|C})", "or(x, {1|MIN|C})",
    "{lshr|ashr|shl}(x, {K|T-1})", "{zext|sext}({n|d}:x)",
    "{sext|sext|zext}(cmp(x, {0|y}))"};

namespace {

/// Builds while it parses. Each expression is told the type that is wanted of
/// it, which new variables, constants and casts then take.
class PatternBuilder {
public:
  PatternBuilder(Draft &D, StringRef Text, Type *Subject, Value *X)
      : D(D), B(D.B), Text(Text), Subject(Subject), ConstantSeed(D.Rng.next()),
        LanesDiffer(D.Rng.chance(D.Knobs.NonSplat / 2)), HasVariable(X) {
    Variables['x' - 'a'] = X;
    if (LanesDiffer && D.Rng.chance(0.4))
      OddLane = D.Rng.below(laneCount(Subject));
  }

  /// One of KnownBitsPatterns, if the operands are to have one.
  const char *OperandPattern = nullptr;

  void bind(ArrayRef<Value *> Operands, Type *Result) {
    copy(Operands, &Variables['x' - 'a']);
    ChosenTypes['r' - 'a'] = Result;
  }

  Value *statements() {
    Value *Last = nullptr;
    do
      Last = expression(Subject);
    while (Text.consume_front(";"));
    if (!Text.empty())
      fail();
    return Last;
  }

private:
  [[noreturn]] void fail() const {
    report_fatal_error("malformed pattern before '" + Text + "'");
  }

  void expect(StringRef Mark) {
    if (!Text.consume_front(Mark))
      fail();
  }

  StringRef word() {
    StringRef Word =
        Text.take_while([](char C) { return isAlnum(C) || C == '.'; });
    Text = Text.drop_front(Word.size());
    return Word;
  }

  Value *expression(Type *Want);
  Value *nextArgument(Type *Want) {
    expect(",");
    return expression(Want);
  }
  Value *variable(char Name, Type *Want);
  Value *withKnownBits(Type *Want);
  Value *call(StringRef Name, Type *Want);
  Value *compare(StringRef Name);
  Value *convert(Instruction::CastOps Opcode, Type *Want);
  Value *intrinsic(StringRef Name, Type *Want);

  Type *typeNamed(StringRef Name);
  Type *chooseType(char Name);
  unsigned widthOf(Type *Ty) const {
    return D.layout().getTypeSizeInBits(Ty->getScalarType());
  }

  Constant *constant(Type *Want);
  Constant *floatConstant(Type *Ty, unsigned Lane);
  APInt sum(unsigned Width, unsigned Lane);
  APInt term(unsigned Width, unsigned Lane);
  /// The same draws each time that \p Name is met.
  Random drawsFor(char Name, unsigned Lane) const {
    return Random(Random::deriveSeed(ConstantSeed + Name,
                                     OddLane ? Lane == *OddLane : Lane));
  }

  Draft &D;
  IRBuilderBase &B;
  StringRef Text;
  Type *const Subject;
  const uint64_t ConstantSeed;
  const bool LanesDiffer;
  /// If set, only this lane differs.
  std::optional<unsigned> OddLane;
  std::array<Value *, 26> Variables{};
  std::array<Type *, 26> ChosenTypes{};
  bool HasVariable;
};

} // namespace

Value *PatternBuilder::expression(Type *Want) {
  if (Text.empty())
    fail();
  if (!isLower(Text.front()))
    return constant(Want);
  StringRef Name = word();
  if (Text.consume_front(":"))
    return expression(typeNamed(Name));
  if (Text.consume_front("(")) {
    Value *Result = call(Name, Want);
    expect(")");
    return Result;
  }
  if (Name.size() != 1)
    fail();
  if (Text.consume_front("="))
    return Variables[Name.front() - 'a'] = expression(Want);
  return variable(Name.front(), Want);
}

Value *PatternBuilder::variable(char Name, Type *Want) {
  Value *&Bound = Variables[Name - 'a'];
  if (!Bound && OperandPattern && MultiBit.widths(2, 128).admits(Want) &&
      D.Rng.chance(0.8)) {
    Bound = withKnownBits(Want);
    HasVariable = true;
  }
  if (!Bound) {
    // Seldom the first: code on constants alone is folded before selection.
    bool MayBeConstant = HasVariable || D.Rng.chance(0.15);
    Bound = MayBeConstant ? D.operand(Want) : D.variable(Want);
    HasVariable |= !isa<Constant>(Bound);
  }
  return Bound;
}

/// Now and then the pattern is applied to other lanes than those of \p Want.
Value *PatternBuilder::withKnownBits(Type *Want) {
  Type *Ty = D.Rng.chance(0.3) ? D.Types.pickSameSize(Want) : Want;
  if (!MultiBit.widths(2, 128).admits(Ty))
    Ty = Want;
  Draft::Scaffolding Hidden(D);
  SmallString<64> Chosen;
  StringRef Choices = OperandPattern;
  resolveChoices(Choices, 0, D.Rng, Chosen);
  return B.CreateBitCast(PatternBuilder(D, Chosen, Ty, nullptr).statements(),
                         Want);
}

Value *PatternBuilder::call(StringRef Name, Type *Want) {
  using I = Instruction;
  unsigned Opcode = operationNamed(Name).IR.Opcode;
  if (I::isBinaryOp(Opcode)) {
    Value *Left = expression(Want);
    Value *Right = nextArgument(Left->getType());
    if (I::isCommutative(Opcode) &&
        D.Rng.chance(isa<Constant>(Right) ? 0.1 : 0.4))
      std::swap(Left, Right);
    return B.CreateBinOp(static_cast<I::BinaryOps>(Opcode), Left, Right);
  }
  if (I::isCast(Opcode))
    return convert(static_cast<I::CastOps>(Opcode), Want);
  if (isPredicate(Name))
    return compare(Name);
  if (Name == "select") {
    Value *Condition = expression(CmpInst::makeCmpResultType(Want));
    Value *IfTrue = nextArgument(Want);
    return B.CreateSelect(Condition, IfTrue, nextArgument(IfTrue->getType()));
  }
  if (Name == "not")
    return B.CreateNot(expression(Want));
  if (Name == "fneg")
    return B.CreateFNeg(expression(Want));
  if (Name == "freeze")
    return B.CreateFreeze(expression(Want));
  if (Name == "flagged") {
    Value *Inner = expression(Want);
    addPoisonFlags(*cast<Instruction>(Inner), D.Rng);
    return Inner;
  }
  if (Name == "result" || Name == "overflow")
    return B.CreateExtractValue(expression(Subject), Name == "overflow");
  if (Name == "splat")
    return B.CreateVectorSplat(cast<VectorType>(Want)->getElementCount(),
                               expression(Want->getScalarType()));
  if (Name == "lane" || Name == "setlane") {
    Value *Vector = expression(Subject);
    uint64_t Index =
        D.Rng.chance(0.3) ? 0 : D.Rng.below(laneCount(Vector->getType()));
    if (Name == "lane")
      return B.CreateExtractElement(Vector, Index);
    return B.CreateInsertElement(
        Vector, nextArgument(Vector->getType()->getScalarType()), Index);
  }
  if (isShuffleName(Name)) {
    Value *First = expression(Want);
    Value *Second =
        Text.starts_with(",") ? nextArgument(First->getType()) : nullptr;
    return buildShuffle(D, Name, First, Second);
  }
  return intrinsic(Name, Want);
}

Value *PatternBuilder::compare(StringRef Name) {
  Value *Left = expression(Subject);
  Value *Right = nextArgument(Left->getType());
  SmallVector<CmpInst::Predicate, 16> Named;
  for (CmpInst::Predicate Predicate : Left->getType()->isFPOrFPVectorTy()
                                          ? CmpInst::FCmpPredicates()
                                          : CmpInst::ICmpPredicates())
    if (Name == "cmp" || Name == CmpInst::getPredicateName(Predicate))
      Named.push_back(Predicate);
  if (Named.empty())
    fail();
  CmpInst::Predicate Predicate = D.Rng.pick(Named);
  if (D.Rng.chance(0.15))
    return B.CreateCmp(CmpInst::getSwappedPredicate(Predicate), Right, Left);
  return B.CreateCmp(Predicate, Left, Right);
}

/// A cast between widths goes whichever way it must, or is left out.
Value *PatternBuilder::convert(Instruction::CastOps Opcode, Type *Want) {
  Value *From = expression(Subject);
  if (Opcode == Instruction::BitCast)
    return B.CreateBitCast(From, Want);
  Type *To = From->getType()->getWithNewType(Want->getScalarType());
  if (To == From->getType())
    return From;
  if (To->isIntOrIntVectorTy() && From->getType()->isIntOrIntVectorTy())
    return B.CreateIntCast(From, To, Opcode == Instruction::SExt);
  if (To->isFPOrFPVectorTy() && From->getType()->isFPOrFPVectorTy()) {
    if (widthOf(To) == widthOf(From->getType())) // half and bfloat
      From = B.CreateFPExt(From, To->getWithNewType(B.getFloatTy()));
    return B.CreateFPCast(From, To);
  }
  return B.CreateCast(Opcode, From, To);
}

Value *PatternBuilder::intrinsic(StringRef Name, Type *Want) {
  // The prefix is needed only where an instruction has the same name.
  Name.consume_front("llvm.");
  SmallString<40> FullName({"llvm.", Name});
  Intrinsic::ID ID = Intrinsic::lookupIntrinsicID(FullName);
  if (ID == Intrinsic::not_intrinsic)
    fail();
  // Only an intrinsic whose first argument states a type can return another.
  bool Converts = Text.starts_with("t:");
  SmallVector<Value *, 4> Arguments = {expression(Want)};
  Type *First = Arguments.front()->getType();
  while (Text.starts_with(","))
    Arguments.push_back(nextArgument(First));

  Type *ResultTy = First->getWithNewType(Want->getScalarType());
  if (Name.ends_with(".with.overflow"))
    ResultTy = StructType::get(First, CmpInst::makeCmpResultType(First));
  else if (Name.starts_with("vector.reduce."))
    ResultTy = First->getScalarType();
  else if (!Converts)
    ResultTy = First;
  return B.CreateIntrinsic(ResultTy, ID, Arguments);
}

Type *PatternBuilder::typeNamed(StringRef Name) {
  if (Name == "imm")
    return B.getInt32Ty();
  if (Name == "bit")
    return B.getInt1Ty();
  if (unsigned Width = 0;
      Name.starts_with("i") && to_integer(Name.drop_front(), Width, 10))
    return Subject->getWithNewType(B.getIntNTy(Width));
  Type *&Chosen = ChosenTypes[Name.front() - 'a'];
  if (!Chosen)
    Chosen = chooseType(Name.front());
  return Chosen;
}

Type *PatternBuilder::chooseType(char Name) {
  unsigned Width = widthOf(Subject), Lanes = laneCount(Subject);
  auto IntegerLanes = [&](unsigned Bits) {
    return Subject->getWithNewType(B.getIntNTy(Bits));
  };
  switch (Name) {
  case 't':
    return Subject;
  case 'b':
    return IntegerLanes(1);
  case 'i':
    return IntegerLanes(Width);
  case 'w':
    return IntegerLanes(2 * Width);
  case 'q':
    return IntegerLanes(4 * Width);
  case 'n':
    return IntegerLanes(divideCeil(Width, 2));
  case 'u':
    return D.Types.pickLike(Subject, Ints.widths(Width + 1, 512));
  case 'd':
    return D.Types.pickLike(Subject, Ints.widths(1, Width - 1));
  case 'r':
    return D.Types.pickLike(Subject, MultiBit.cheapUpTo(256));
  case 'f':
    return D.Types.pickLike(Subject, Floats);
  case 'p':
    return D.Types.pickLike(Subject, Pointers);
  case 'e':
    return Subject->getScalarType();
  case 'm':
    return B.getIntNTy(Lanes);
  case 'v':
    return D.Types.pickSameSize(Subject);
  default:
    fail();
  }
}

Constant *PatternBuilder::constant(Type *Want) {
  Type *LaneTy = Want->getScalarType();
  StringRef Start = Text;
  Constant *Previous = nullptr;
  return D.withPoisonLanes(constantByLane(Want, [&](unsigned Lane) {
    if (Previous && !LanesDiffer)
      return Previous;
    Text = Start;
    if (LaneTy->isFloatingPointTy())
      return Previous = floatConstant(LaneTy, Lane);
    APInt Number = sum(widthOf(LaneTy), Lane);
    return Previous = LaneTy->isPointerTy() ? Constant::getNullValue(LaneTy)
                                            : ConstantInt::get(LaneTy, Number);
  }));
}

Constant *PatternBuilder::floatConstant(Type *Ty, unsigned Lane) {
  bool Negative = Text.consume_front("-");
  StringRef Name = word();
  const fltSemantics &Format = Ty->getFltSemantics();
  Random Draws = drawsFor(Name.front(), Lane);
  APFloat Number = APFloat::getInf(Format);
  if (isDigit(Name.front()))
    Number = APFloat(Format, Name);
  else if (Name == "POW2")
    Number = scalbn(APFloat::getOne(Format), Draws.between(1, 32),
                    APFloat::rmNearestTiesToEven);
  else if (Name != "INF")
    Number = pickFloat(Format, Draws);
  return ConstantFP::get(Ty, Negative ? neg(Number) : Number);
}

APInt PatternBuilder::sum(unsigned Width, unsigned Lane) {
  APInt Total = term(Width, Lane);
  // A minus sign is left for the term.
  while (Text.consume_front("+") || Text.starts_with("-"))
    Total += term(Width, Lane);
  return Total;
}

APInt PatternBuilder::term(unsigned Width, unsigned Lane) {
  if (Text.consume_front("-"))
    return -term(Width, Lane);
  StringRef Name = word();
  if (Name.empty())
    fail();
  if (Text.consume_front("(")) {
    unsigned Bit = std::clamp<int64_t>(sum(64, Lane).getSExtValue(), 0, Width);
    expect(")");
    return APInt::getLowBitsSet(Width, Bit) + (Name == "BIT");
  }
  if (Name == "MIN" || Name == "MAX")
    return APInt::getSignedMinValue(Width) - (Name == "MAX");

  Random Draws = drawsFor(Name.front(), Lane);
  if (Name == "C" || Name == "D")
    return pickInteger(Width, Draws);
  uint64_t Number = 0, SubjectWidth = widthOf(Subject);
  if (Name == "T")
    Number = SubjectWidth;
  else if (Name == "N")
    Number = divideCeil(SubjectWidth, 2);
  else if (Name == "LOG")
    Number = Log2_64(SubjectWidth);
  else if (Name == "K" || Name == "J")
    Number = pickShiftAmount(SubjectWidth, Draws);
  else if (Name == "CLASS")
    Number = Draws.below(fcAllFlags + 1);
  else if (Name.getAsInteger(0, Number))
    fail();
  return APInt(64, Number).zextOrTrunc(Width);
}

Value *buildPattern(Draft &D, StringRef Pattern, Type *Subject, Value *X) {
  SmallString<256> Chosen;
  resolveChoices(Pattern, D.Rng.next(), D.Rng, Chosen);
  PatternBuilder Builder(D, Chosen, Subject, X);
  if (D.Rng.chance(D.Knobs.KnownBitsOperands))
    Builder.OperandPattern = D.Rng.pick(KnownBitsPatterns);
  return Builder.statements();
}

Value *applyPattern(Draft &D, StringRef Pattern, ArrayRef<Value *> Operands,
                    Type *Result) {
  SmallString<256> Chosen;
  resolveChoices(Pattern, D.Rng.next(), D.Rng, Chosen);
  PatternBuilder Builder(D, Chosen, Operands[0]->getType(), Operands[0]);
  Builder.bind(Operands, Result);
  return Builder.statements();
}

} // namespace iselfuzz::irgen
