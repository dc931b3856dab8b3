// Holds the interpreter to second opinions on random operations: LLVM's
// constant folder, the host's arithmetic, and itself on exact operands.

#include "oracles/interp/Interpreter.h"
#include "oracles/interp/scalar/Scalar.h"
#include "support/Random.h"
#include "support/compat/IR.h"
#include "tests/unit/TestSupport.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/Process.h"

#include <bit>
#include <cmath>
#include <map>

namespace iselfuzz {
namespace {

/// $I and $J are integer types, $F and $G floating-point, $B boolean and $X
/// i32, all of one shape. $V is an integer vector and $E its lane. $W is as
/// wide as $I. In lower case, these and $K and $L are fresh operands. (a|b) is
/// a choice, and $m some fast-math flags.
struct Pattern {
  const char *Result, *Text;
  unsigned Weight = 1;
};

// clang-format off
constexpr Pattern Patterns[] = {
  {"$I", "(add|sub|mul|shl) (||nsw) (||nuw) $I $i, $i", 4},
  {"$I", "(udiv|sdiv|lshr|ashr) (||exact) $I $i, $i", 4},
  {"$I", "(urem|srem|and|or|or disjoint|xor) $I $i, $i", 4},
  {"$B", "icmp (||samesign) (eq|ne|ult|ule|ugt|uge|slt|sle|sgt|sge) $I $i, $i", 2},
  {"$J", "(trunc|trunc nsw|trunc nuw|zext|zext nneg|sext) $I $i to $J", 4},
  {"$I", "select $B $b, $I $i, $I $i"},
  {"$I", "freeze $I $i"},
  {"$W", "bitcast $I $i to $W"},
  {"$I", "bitcast $W $w to $I"},
  {"$E", "extractelement $V $v, i3 $k"},
  {"$V", "insertelement $V $v, $E $e, i3 $k"},
  {"<2 x $E>", "shufflevector $V $v, $V $v, <2 x i32> <i32 (0|1|3|poison), i32 (1|2|5)>"},
  {"$I", "call $I @llvm.(abs|ctlz|cttz)($I $i, i1 (true|false))", 2},
  {"$I", "call $I @llvm.(ctpop|bswap|bitreverse)($I $i)", 2},
  {"$I", "call $I @llvm.(smin|smax|umin|umax|clmul)($I $i, $I $i)", 2},
  {"$I", "call $I @llvm.(s|u)(add|sub|shl).sat($I $i, $I $i)", 2},
  {"$I", "call $I @llvm.(fshl|fshr)($I $i, $I $i, $I $i)"},
  {"$J", "call $J @llvm.(s|u)cmp($I $i, $I $i)"},
  {"{$I, $B}", "call {$I, $B} @llvm.(s|u)(add|sub|mul).with.overflow($I $i, $I $i)", 3},
  {"$I", "call $I @llvm.(smul|smul|umul|sdiv|udiv).fix(|.sat)($I $i, $I $i, i32 (0|1|2|7|31))", 3},
  {"$E", "call $E @llvm.vector.reduce.(add|mul|and|or|xor|smin|smax|umin|umax)($V $v)", 2},
  {"<4 x i1>", "call <4 x i1> @llvm.get.active.lane.mask(i64 $l, i64 $l)"},
  {"$F", "(fadd|fsub|fmul|fdiv|frem) $m $F $f, $f", 6},
  {"$F", "fneg $m $F $f"},
  {"$B", "fcmp $m (oeq|one|olt|ole|ogt|oge|ord|ueq|une|ult|ule|ugt|uge|uno) $F $f, $f", 2},
  {"$G", "(fptrunc|fpext) $m $F $f to $G", 3},
  {"$I", "(fptosi|fptoui) $F $f to $I", 2},
  {"$F", "(sitofp|uitofp|uitofp nneg) $I $i to $F", 2},
  {"$I", "call $I @llvm.fpto(s|u)i.sat($F $f)", 2},
  {"$F", "call $m $F @llvm.(fabs|sqrt|canonicalize|floor|ceil|trunc|round|roundeven|rint|nearbyint)($F $f)", 4},
  {"$F", "call $m $F @llvm.(copysign|minnum|maxnum|minimum|maximum|minimumnum|maximumnum)($F $f, $F $f)", 4},
  {"$F", "call $m $F @llvm.(fma|fmuladd)($F $f, $F $f, $F $f)", 2},
  {"$F", "call $F @llvm.ldexp($F $f, $X $x)"},
  {"{$F, $X}", "call {$F, $X} @llvm.frexp($F $f)"},
  {"$B", "call $B @llvm.is.fpclass($F $f, i32 (1|2|3|36|96|144|264|519|1020))"},
};
// clang-format on

APInt drawInteger(Random &Dice, unsigned Width) {
  APInt Near = APInt(64, Dice.between(-2, 2), true).sextOrTrunc(Width);
  switch (Dice.below(5)) {
  case 0:
    return Near;
  case 1:
    return APInt::getSignMask(Width) + Near;
  case 2:
    return APInt::getOneBitSet(Width, Dice.below(Width)) + Near;
  case 3:
    return APInt(Width, Dice.below(Width + 1));
  default:
    return Dice.bits(Width);
  }
}

APInt drawNumber(Random &Dice, const fltSemantics &Format) {
  unsigned Width = APFloat::getSizeInBits(Format);
  unsigned Fraction = APFloat::semanticsPrecision(Format) - 1;
  int Bias = APFloat::semanticsMaxExponent(Format);
  int64_t Exponent = Dice.pick<int64_t>(
      {0, Dice.between(0, 2), Dice.between(2 * Bias - 1, 2 * Bias + 1),
       Dice.between(0, 2 * Bias), Bias + Dice.between(-3, 3),
       Bias + Dice.between(0, std::min(Bias, 66)), Bias / 2});
  APInt Bits = drawInteger(Dice, Fraction).zext(Width);
  Bits |= APInt(Width, Exponent).shl(Fraction);
  Bits.setBitVal(Width - 1, Dice.chance(0.5));
  return Bits;
}

/// A function that returns one random operation on its parameters.
class OperationText {
public:
  explicit OperationText(Random &Dice) : Dice(Dice) {
    unsigned Lanes = Dice.pick({0, 0, 0, 1, 2, 3, 5});
    auto Shaped = [&](const std::string &Lane, unsigned Count) {
      return Count ? "<" + std::to_string(Count) + " x " + Lane + ">" : Lane;
    };
    auto Integer = [](unsigned Width) { return "i" + std::to_string(Width); };
    auto Width = [&] {
      return Dice.pick({1, 2, 3, 8, 14, 16, 32, 35, 48, 64, 65, 96, 128, 192});
    };
    auto Float = [&] {
      return Dice.pick({"half", "bfloat", "float", "double", "fp128"});
    };
    unsigned First = Width();
    Types = {{'I', Shaped(Integer(First), Lanes)},
             {'J', Shaped(Integer(Width()), Lanes)},
             {'F', Shaped(Float(), Lanes)},
             {'G', Shaped(Float(), Lanes)},
             {'B', Shaped("i1", Lanes)},
             {'X', Shaped("i32", Lanes)},
             {'W', Integer(First * std::max(Lanes, 1U))},
             {'V', Shaped(Integer(First), Lanes + 2)},
             {'E', Integer(First)},
             {'K', "i3"},
             {'L', "i64"}};
  }

  std::string draw() {
    const Pattern &Chosen = Dice.pickWeighted(Patterns);
    std::string Result = expand(Chosen.Result), Body = expand(Chosen.Text);
    StringRef Order = Dice.pick({"e", "E"});
    return ("target datalayout = \"" + Order + "\"\ndefine " + Result + " @f(" +
            join(Parameters, ", ") + ") {\n  %r = " + Body + "\n  ret " +
            Result + " %r\n}")
        .str();
  }

private:
  std::string expand(StringRef Text) {
    std::string Out;
    while (!Text.empty()) {
      StringRef Group = Text.drop_front().split(')').first;
      if (Text[0] == '(' && Group.contains('|') && !Group.contains('$') &&
          !Group.contains('(')) {
        SmallVector<StringRef> Options;
        Group.split(Options, '|');
        Out += Dice.pick(Options);
        Text = Text.drop_front(Group.size() + 2);
      } else if (Text.consume_front("$")) {
        Out += substitute(Text[0]);
        Text = Text.drop_front();
      } else {
        Out += Text[0];
        Text = Text.drop_front();
      }
    }
    return Out;
  }

  std::string substitute(char Letter) {
    if (Letter == 'm')
      return expand("(|||||||||nnan|ninf|nsz|contract)");
    if (isUpper(Letter))
      return Types[Letter];
    std::string Name = "%a" + std::to_string(Parameters.size());
    Parameters.push_back(Types[toUpper(Letter)] + " " + Name);
    return Name;
  }

  Random &Dice;
  std::map<char, std::string> Types;
  std::vector<std::string> Parameters;
};

struct Operation {
  std::unique_ptr<Module> M;
  CallInput Input;

  Function &function() const { return *M->getFunction("f"); }
  Instruction &instruction() const { return function().front().front(); }
  RefOutcome run() const { return interpret(function(), Input, {}); }

  std::string describe() const {
    std::string Text;
    raw_string_ostream OS(Text);
    OS << M->getDataLayoutStr() << instruction();
    for (const RefValue &Arg : Input.Arguments)
      OS << "\n  " << formatValue(Arg);
    return Text;
  }
};

Operation drawOperation(Random &Dice, LLVMContext &Context) {
  Operation Drawn;
  // Some draws are not valid IR, such as a trunc to a wider type.
  // Others are too new for the linked LLVM, and then do not parse.
  while (!Drawn.M || verifyModule(*Drawn.M)) {
    SMDiagnostic Mistake;
    Drawn.M = parseAssemblyString(OperationText(Dice).draw(), Mistake, Context);
  }
  for (const Argument &Parameter : Drawn.function().args()) {
    RefValue &Arg = Drawn.Input.Arguments.emplace_back();
    Arg.Ty = Parameter.getType();
    for (Type *Ty : laneTypes(Arg.Ty)) {
      unsigned Width = Ty->getScalarSizeInBits();
      APInt Bits = Ty->isIntegerTy() ? drawInteger(Dice, Width)
                                     : drawNumber(Dice, Ty->getFltSemantics());
      Arg.Lanes.push_back(Dice.chance(0.01) ? Lane::poison(Width)
                                            : Lane::exactly(Bits));
    }
  }
  return Drawn;
}

/// Appends the lanes of \p C. Fails if the folder left an expression.
bool flatten(const Constant *C, SmallVectorImpl<Lane> &Lanes) {
  Type *Ty = C->getType();
  unsigned Width = Ty->getScalarSizeInBits();
  if (isa<ConstantExpr>(C))
    return false;
  if (Ty->isVectorTy() || Ty->isStructTy()) {
    unsigned Count = Ty->isStructTy()
                         ? Ty->getStructNumElements()
                         : cast<FixedVectorType>(Ty)->getNumElements();
    return all_of(seq(Count), [&](unsigned Index) {
      return flatten(C->getAggregateElement(Index), Lanes);
    });
  }
  if (isa<UndefValue>(C))
    Lanes.push_back(isa<PoisonValue>(C) ? Lane::poison(Width)
                                        : Lane::unspecified(Width));
  else if (const auto *Number = dyn_cast<ConstantFP>(C))
    Lanes.push_back(Lane::exactly(Number->getValue().bitcastToAPInt()));
  else
    Lanes.push_back(Lane::exactly(cast<ConstantInt>(C)->getValue()));
  return true;
}

/// Puts the arguments in place of the parameters, by way of their text.
std::optional<RefValue> fold(const Operation &Op) {
  for (auto [Parameter, Arg] : zip(Op.function().args(), Op.Input.Arguments)) {
    SMDiagnostic Mistake;
    // LLVM 19 parses poison only within a vector.
    bool IsPoison =
        all_of(Arg.Lanes, [](const Lane &Each) { return Each.Poison; });
    Parameter.replaceAllUsesWith(
        IsPoison ? PoisonValue::get(Arg.Ty)
                 : parseConstantValue(formatValue(Arg), Mistake, *Op.M));
  }
  Constant *Folded =
      ConstantFoldInstruction(&Op.instruction(), Op.M->getDataLayout());
  RefValue Result{Op.instruction().getType(), {}};
  if (!Folded || !flatten(Folded, Result.Lanes))
    return std::nullopt;
  return Result;
}

bool allowsAllOf(const Lane &Loose, const Lane &Tight, Type *Ty) {
  if (Loose.Poison || Tight.Poison)
    return Loose.Poison;
  return Tight.Unspecified.isSubsetOf(Loose.Unspecified) &&
         Loose.allows(Tight.Bits, Ty) &&
         (!Loose.IsNaN || Tight.IsNaN || Tight.isExact());
}

std::string nameOf(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallInst>(&I))
    return Intrinsic::getBaseName(Call->getIntrinsicID()).str();
  return I.getOpcodeName();
}

template <typename Fn> bool anyOperand(const Operation &Op, Fn Test) {
  return any_of(Op.Input.Arguments, [&](const RefValue &Arg) {
    return any_of(Arg.Lanes, [&](const Lane &Each) {
      return Test(Each, Arg.Ty->getScalarType());
    });
  });
}

bool anyOperandIs(const Operation &Op, FPClassTest Classes) {
  return anyOperand(Op, [&](const Lane &Each, Type *Ty) {
    return Ty->isFloatingPointTy() &&
           (APFloat(Ty->getFltSemantics(), Each.Bits).classify() & Classes);
  });
}

/// The LangRef's reason for \p Ours to allow more than the folder's one value.
StringRef reasonForChoice(const Operation &Op, const Lane &Ours) {
  const Instruction &I = Op.instruction();
  std::string Name = nameOf(I);
  auto IsAnyOf = [&](std::initializer_list<StringRef> Names) {
    return is_contained(Names, Name);
  };
  bool HasPoison =
      anyOperand(Op, [](const Lane &Each, Type *) { return Each.Poison; });
  if (Ours.Poison && (I.hasPoisonGeneratingFlags() || HasPoison))
    return HasPoison ? "a poison operand" : "a poison flag";
  if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I))
    if (is_contained(Shuffle->getShuffleMask(), PoisonMaskElem))
      return "a poison lane in a shuffle's mask";
  if (isa<InsertElementInst>(I) && Op.Input.Arguments[2].Lanes[0].Bits.uge(
                                       Op.Input.Arguments[0].Lanes.size()))
    return "insertelement past the end";
  if (Ours.Poison)
    return LLVM_VERSION_MAJOR < 22 && Name == "llvm.abs"
               ? "abs of the least number, which folds to undef"
               : "";
  if (Ours.IsNaN)
    return "a NaN's sign and payload";
  if (isa<FPMathOperator>(I) && (I.hasNoSignedZeros() || I.hasAllowContract()))
    return "nsz or contract";
  if (IsAnyOf({"llvm.minnum", "llvm.maxnum"}) &&
      anyOperandIs(Op, fcSNan | fcZero))
    return "minnum or maxnum of zeros or a signalling NaN";
  if (IsAnyOf({"llvm.frexp"}) && anyOperandIs(Op, fcNan | fcInf))
    return "frexp's exponent of a NaN or an infinity";
  if (IsAnyOf({"llvm.fmuladd"}))
    return "fmuladd's two results";
  if (IsAnyOf({"llvm.smul.fix", "llvm.smul.fix.sat"}))
    return "fixed-point rounding";
  return IsAnyOf({"freeze"}) && HasPoison ? "freeze of poison" : "";
}

/// The known ways in which the folder gives what the LangRef does not allow.
StringRef mistakeOfFolder(const Operation &Op) {
  if (nameOf(Op.instruction()) == "llvm.get.active.lane.mask" &&
      Op.Input.Arguments[0].Lanes[0].Bits.ugt(UINT64_MAX - 3))
    return "get.active.lane.mask wraps at 64 bits";
  return "";
}

/// How the two results relate, or "" if they must not relate so.
std::string relate(const Operation &Op, const RefValue &Ours,
                   const RefValue &Folded) {
  std::string Relation = "the same";
  for (auto [Own, Other, Ty] :
       zip_equal(Ours.Lanes, Folded.Lanes, laneTypes(Ours.Ty))) {
    bool Allowed = allowsAllOf(Own, Other, Ty);
    if (Allowed && allowsAllOf(Other, Own, Ty))
      continue;
    StringRef Why = Allowed ? reasonForChoice(Op, Own) : mistakeOfFolder(Op);
    if (Why.empty())
      return "";
    Relation = ((Allowed ? "a choice: " : "the folder is wrong: ") + Why).str();
    if (!Allowed)
      break;
  }
  return Relation;
}

/// Calls \p Check on random operations until it has accepted \p Count of them.
void forRandomOperations(uint64_t Count,
                         function_ref<bool(Operation &, Random &)> Check) {
  constexpr unsigned PerContext = 1000;
  const testing::TestResult &SoFar =
      *testing::UnitTest::GetInstance()->current_test_info()->result();
  Random Dice(1);
  while (Count > 0 && SoFar.total_part_count() < 20) {
    LLVMContext Context;
    for (unsigned Index = 0; Index < PerContext && Count > 0; ++Index) {
      Operation Op = drawOperation(Dice, Context);
      Count -= Check(Op, Dice);
    }
  }
}

TEST(InterpreterAgreement, ConstantFolder) {
  uint64_t Count = 20'000;
  std::optional<std::string> Asked = sys::Process::GetEnv("ISELFUZZ_FOLDS");
  ASSERT_FALSE(Asked && StringRef(*Asked).getAsInteger(10, Count));
  std::map<std::string, uint64_t> Tally;
  forRandomOperations(Count, [&](Operation &Op, Random &) {
    std::optional<RefValue> Folded = fold(Op);
    RefOutcome Ours = Op.run();
    if (!Folded || Ours.End != RefOutcome::Kind::Returned) {
      ++Tally["not compared: " + (Folded ? Ours.Reason : "does not fold")];
      return false;
    }
    std::string Relation = relate(Op, Ours.Result, *Folded);
    EXPECT_NE(Relation, "")
        << Op.describe() << "\nours:   " << formatValue(Ours.Result)
        << "\nfolder: " << formatValue(*Folded);
    ++Tally[Relation];
    return true;
  });
  EXPECT_GT(Tally["the same"], Count * 3 / 4);
  if (Asked)
    for (const auto &[Relation, Times] : Tally)
      outs() << Times << '\t' << Relation << '\n';
}

TEST(InterpreterAgreement, UnspecifiedBitsAllowEachOfTheirValues) {
  forRandomOperations(10'000, [](Operation &Op, Random &Dice) {
    RefOutcome Tight = Op.run();
    for (RefValue &Arg : Op.Input.Arguments)
      for (Lane &Each : Arg.Lanes) {
        APInt Free = drawInteger(Dice, Each.width());
        if (!Each.Poison && Dice.chance(0.5))
          Each = {Each.Bits ^ (Dice.bits(Each.width()) & Free), Free};
      }
    RefOutcome Loose = Op.run();
    if (Loose.End == RefOutcome::Kind::Inconclusive)
      return false;
    EXPECT_EQ(Loose.End, Tight.End) << Op.describe();
    for (auto [Wide, Narrow, Ty] : zip(Loose.Result.Lanes, Tight.Result.Lanes,
                                       laneTypes(Op.instruction().getType())))
      EXPECT_TRUE(allowsAllOf(Wide, Narrow, Ty))
          << Op.describe() << "\nloose: " << formatValue(Loose.Result)
          << "\ntight: " << formatValue(Tight.Result);
    return true;
  });
}

using interp::intrinsic;

/// The folder ignores flags, so these are held to plain arithmetic.
TEST(InterpreterAgreement, WrapFlagsAndFixedPointOnEveryFourBitPair) {
  interp::RunState Run;
  auto Nibble = [](int Value) { return Lane::exactly(APInt(4, Value & 15)); };
  for (int Pair = 0; Pair < 512; ++Pair) {
    bool Signed = Pair >= 256;
    int Least = Signed ? -8 : 0, Greatest = Least + 15;
    int A = Least + Pair % 16, B = Least + Pair / 16 % 16;
    for (auto [Code, Exact] : {std::pair{Instruction::Add, A + B},
                               {Instruction::Sub, A - B},
                               {Instruction::Mul, A * B},
                               {Instruction::Shl, (B & 15) < 4 ? A << B : 99}})
      EXPECT_EQ(interp::applyInteger(
                    {.Code = Code, .Width = 4, .NSW = Signed, .NUW = !Signed},
                    {Nibble(A), Nibble(B)}, Run)
                    .Poison,
                Exact < Least || Exact > Greatest);
    if (B == 0)
      continue;
    for (auto [ID, Exact] :
         {std::pair{Signed ? Intrinsic::smul_fix_sat : Intrinsic::umul_fix_sat,
                    A * B / 4.0},
          {Signed ? Intrinsic::sdiv_fix_sat : Intrinsic::udiv_fix_sat,
           A * 4.0 / B}}) {
      Lane Ours = interp::applyInteger({intrinsic(ID), 4},
                                       {Nibble(A), Nibble(B), Nibble(2)}, Run);
      APInt Down = Nibble(std::clamp<int>(floor(Exact), Least, Greatest)).Bits;
      APInt Up = Nibble(std::clamp<int>(ceil(Exact), Least, Greatest)).Bits;
      EXPECT_TRUE(Ours.mayBe(Down) && Ours.Unspecified == (Down ^ Up));
    }
  }
  EXPECT_FALSE(Run.stopped());
}

template <typename T> void checkAgainstHost(const fltSemantics &Format) {
  using Word = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
  constexpr unsigned Width = 8 * sizeof(T);
  auto LaneOf = [](auto Value) {
    return Lane::exactly(APInt(Width, std::bit_cast<Word>(Value)));
  };
  Random Dice(2);
  auto Draw = [&] {
    return std::bit_cast<T>(
        static_cast<Word>(drawNumber(Dice, Format).getZExtValue()));
  };
  for (int Round = 0; Round < 10'000 && !testing::Test::HasFailure(); ++Round) {
    T A = Draw(), B = Draw(), C = Round % 4 ? Draw() : -(A * B), Whole = 0;
    auto Expect = [&](unsigned Code, ArrayRef<Lane> Args, T Host,
                      const fltSemantics *From = nullptr) {
      interp::RunState Run;
      Lane Ours = interp::applyFloat({.Code = Code,
                                      .Width = Width,
                                      .From = From ? From : &Format,
                                      .To = &Format},
                                     Args, Run);
      EXPECT_TRUE(std::isnan(Host)
                      ? Ours.IsNaN
                      : Ours.isExact() && Ours.Bits == LaneOf(Host).Bits)
          << "operation " << Code << " on " << std::hexfloat << A << ", " << B
          << ", " << C << ": the host gives " << Host;
    };
    Lane X = LaneOf(A), Y = LaneOf(B);
    Expect(Instruction::FAdd, {X, Y}, A + B);
    Expect(Instruction::FMul, {X, Y}, A * B);
    Expect(Instruction::FDiv, {X, Y}, A / B);
    Expect(Instruction::FRem, {X, Y}, std::fmod(A, B));
    Expect(intrinsic(Intrinsic::fma), {X, Y, LaneOf(C)}, std::fma(A, B, C));
    Expect(intrinsic(Intrinsic::sqrt), X, std::sqrt(A));
    Expect(intrinsic(Intrinsic::floor), X, std::floor(A));
    Expect(intrinsic(Intrinsic::ceil), X, std::ceil(A));
    Expect(intrinsic(Intrinsic::round), X, std::round(A));
    Expect(intrinsic(Intrinsic::rint), X, std::rint(A));
    Expect(intrinsic(Intrinsic::modf), X, std::modf(A, &Whole));
    int Power = Dice.between(-70, 70) * Dice.pick({1, 2, 16, 1 << 20});
    Expect(intrinsic(Intrinsic::ldexp),
           {X, Lane::exactly(APInt(32, Power, true))}, std::ldexp(A, Power));
    Expect(intrinsic(Intrinsic::frexp), X, std::frexp(A, &Power));
    Lane Integer = Lane::exactly(drawInteger(Dice, 64));
    Expect(Instruction::SIToFP, Integer, Integer.Bits.getSExtValue());
    Expect(Instruction::UIToFP, Integer, Integer.Bits.getZExtValue());
    APInt Double = drawNumber(Dice, APFloat::IEEEdouble());
    Expect(Instruction::FPTrunc, Lane::exactly(Double), Double.bitsToDouble(),
           &APFloat::IEEEdouble());
  }
}

TEST(InterpreterAgreement, HostArithmetic) {
  checkAgainstHost<float>(APFloat::IEEEsingle());
  checkAgainstHost<double>(APFloat::IEEEdouble());
}

/// A double has so many more digits that rounding twice does no harm.
TEST(InterpreterAgreement, SquareRootOfEverySixteenBitNumber) {
  interp::RunState Run;
  for (const fltSemantics *Format : {&APFloat::IEEEhalf(), &APFloat::BFloat()})
    for (uint64_t Bits = 0; APFloat(*Format, APInt(16, Bits)).isFinite();
         ++Bits) {
      APFloat Host(
          std::sqrt(APFloat(*Format, APInt(16, Bits)).convertToDouble()));
      bool LosesInfo = false;
      Host.convert(*Format, RoundingMode::NearestTiesToEven, &LosesInfo);
      Lane Ours = interp::applyFloat({.Code = intrinsic(Intrinsic::sqrt),
                                      .Width = 16,
                                      .From = Format,
                                      .To = Format},
                                     Lane::exactly(APInt(16, Bits)), Run);
      ASSERT_TRUE(Ours.Bits == Host.bitcastToAPInt()) << Bits;
    }
}

} // namespace
} // namespace iselfuzz
