// Holds the runtime helpers to APFloat and APInt.

#include "tests/unit/target/RunnerSupport.h"

#include "support/Process.h"
#include "support/Random.h"
#include "target/runner/runtime/SoftFloat.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

namespace iselfuzz {
namespace {

constexpr RoundingMode Nearest = RoundingMode::NearestTiesToEven;

/// A scalar type, with libgcc's name for it.
struct Scalar {
  std::string IR, Mode;
  unsigned Width;
  const fltSemantics *Semantics = nullptr;
  runtime::Format Format = {};

  APFloat decode(const APInt &Bits) const { return {*Semantics, Bits}; }
};

const Scalar I32{"i32", "si", 32}, I64{"i64", "di", 64},
    I128{"i128", "ti", 128},
    Half{"half", "hf", 16, &APFloat::IEEEhalf(), runtime::HalfFormat},
    BFloat{"bfloat", "bf", 16, &APFloat::BFloat(), runtime::BFloatFormat},
    Single{"float", "sf", 32, &APFloat::IEEEsingle(), runtime::SingleFormat},
    Double{"double", "df", 64, &APFloat::IEEEdouble(), runtime::DoubleFormat},
    Quad{"fp128", "tf", 128, &APFloat::IEEEquad(), runtime::QuadFormat};
const Scalar Floats[] = {Half, BFloat, Single, Double, Quad};

/// The floating-point types that a target's helpers take, in ascending order.
std::vector<Scalar> floatsOf(const Triple &Machine) {
  if (!Machine.isPPC())
    return {std::begin(Floats), std::end(Floats)};
  Scalar Renamed = Quad;
  Renamed.Mode = "kf";
  // In a call that the IR spells out, LLVM 19 passes a half as a float.
  if (LLVM_VERSION_MAJOR < 22)
    return {Single, Double, Renamed};
  return {Half, Single, Double, Renamed};
}

/// Runs of ones and zeros, which make carries and ties.
APInt drawBits(Random &Dice, unsigned Width) {
  APInt Bits = Dice.chance(0.4) ? Dice.bits(Width) : APInt(Width, 0);
  for (uint64_t Runs = Dice.below(4); Runs; --Runs)
    Bits ^= APInt::getLowBitsSet(Width, Dice.below(Width + 1));
  return Dice.chance(0.3) ? Bits.lshr(Dice.below(Width)) : Bits;
}

APInt draw(Random &Dice, const Scalar &T) {
  if (!T.Semantics)
    return drawBits(Dice, T.Width);
  auto [ExponentBits, FractionBits] = T.Format;
  int64_t Bias = T.Format.bias();
  int64_t Field = Dice.pick<int64_t>(
      {Dice.between(-1, 1), Dice.between(-3, 3), Dice.between(0, 2 * Bias),
       Bias + Dice.between(-2, 2), Bias + Dice.between(-2, FractionBits + 2),
       Bias + Dice.between(-150, 130)});
  APInt Bits = drawBits(Dice, FractionBits).zext(T.Width);
  Bits.insertBits(Field & ((1 << ExponentBits) - 1), FractionBits,
                  ExponentBits);
  Bits.setBitVal(T.Width - 1, Dice.chance(0.5));
  return Bits;
}

using Operands = ArrayRef<APInt>;
/// Nothing where the result is undefined.
using Answer = std::optional<APInt>;

/// One function to test.
struct Check {
  std::string Name;
  Scalar Result;
  std::vector<Scalar> Parameters;
  std::function<Answer(Operands)> Model;
  /// IR that computes %r from %a0 and so on. By default, a call of Name.
  std::string Body = {};

  std::vector<APInt> drawOperands(Random &Dice) const {
    std::vector<APInt> Drawn;
    Drawn.reserve(Parameters.size());
    for (const Scalar &T : Parameters)
      Drawn.push_back(draw(Dice, T));
    // Nearly equal operands cancel, and so does a product with its rounding.
    if (Drawn.size() == 2 && Parameters[0].IR == Parameters[1].IR &&
        Dice.chance(0.2))
      Drawn[1] = Drawn[0] + Dice.below(2);
    if (Drawn.size() == 3 && Result.Semantics && Dice.chance(0.3))
      Drawn[2] =
          (-Result.decode(Drawn[0]) * Result.decode(Drawn[1])).bitcastToAPInt();
    return Drawn;
  }

  testing::AssertionResult accepts(Operands In, const APInt &Actual) const {
    APInt Wanted = *Model(In);
    if (Wanted == Actual ||
        (Result.Semantics && Result.decode(Wanted).isNaN() &&
         Result.decode(Actual).isNaN()))
      return testing::AssertionSuccess();
    auto Hex = [](const APInt &X) { return toString(X, 16, false); };
    return testing::AssertionFailure()
           << Name << "(" << join(map_range(In, Hex), ", ") << ") is "
           << Hex(Actual) << ", not " << Hex(Wanted);
  }
};

using FloatOperands = ArrayRef<APFloat>;
using FloatModel = std::function<APFloat(FloatOperands)>;

Check floatCheck(const std::string &Name, const Scalar &T, unsigned Arity,
                 const FloatModel &Model) {
  return {Name, T, std::vector(Arity, T), [=](Operands In) {
            SmallVector<APFloat, 3> Decoded;
            for (const APInt &Bits : In)
              Decoded.push_back(T.decode(Bits));
            return Model(Decoded).bitcastToAPInt();
          }};
}

APFloat exactSum(FloatOperands X) { return X[0] + X[1]; }
APFloat exactDifference(FloatOperands X) { return X[0] - X[1]; }
APFloat exactProduct(FloatOperands X) { return X[0] * X[1]; }
APFloat exactQuotient(FloatOperands X) { return X[0] / X[1]; }

APFloat exactModulo(FloatOperands X) {
  APFloat Rest = X[0];
  Rest.mod(X[1]);
  return Rest;
}

APFloat exactMultiplyAdd(FloatOperands X) {
  APFloat Result = X[0];
  Result.fusedMultiplyAdd(X[1], X[2], Nearest);
  return Result;
}

/// APFloat has no square root, so this takes that of a wide integer.
APFloat exactRoot(FloatOperands In) {
  APFloat X = In[0];
  if (X.isNegative() && !X.isZero())
    return APFloat::getNaN(X.getSemantics());
  if (!X.isFiniteNonZero())
    return X;
  bool Ignored;
  int HalfScale = 130 - ilogb(X) / 2;
  X.convert(APFloat::IEEEquad(), Nearest, &Ignored);
  APSInt Square(320);
  scalbn(X, 2 * HalfScale, Nearest).convertToInteger(Square, Nearest, &Ignored);
  APInt Root(320, 0);
  for (unsigned Bit : reverse(seq(160U)))
    if (APInt Raised = Root | APInt::getOneBitSet(320, Bit);
        (Raised * Raised).ule(Square))
      Root = Raised;
  // The last bit stands for all that follow it.
  Root = Root << 1 | (Root * Root != static_cast<const APInt &>(Square));
  unsigned Precision = APFloat::semanticsPrecision(In[0].getSemantics());
  int Dropped = static_cast<int>(Root.getActiveBits() - Precision - 2);
  APFloat Result(In[0].getSemantics());
  Result.convertFromAPInt(
      Root.lshr(Dropped) | (int(Root.countr_zero()) < Dropped), false, Nearest);
  return scalbn(Result, Dropped - HalfScale - 1, Nearest);
}

Check conversionCheck(const std::string &Name, const Scalar &From,
                      const Scalar &To) {
  return {Name, To, {From}, [=](Operands In) {
            APFloat X = From.decode(In[0]);
            bool Ignored;
            X.convert(*To.Semantics, Nearest, &Ignored);
            return X.bitcastToAPInt();
          }};
}

Check toIntegerCheck(const std::string &Name, const Scalar &From,
                     const Scalar &To, bool Signed, RoundingMode Mode) {
  return {Name, To, {From}, [=](Operands In) -> Answer {
            APSInt Result(To.Width, !Signed);
            bool Ignored;
            if (From.decode(In[0]).convertToInteger(Result, Mode, &Ignored) &
                APFloat::opInvalidOp)
              return std::nullopt;
            return Result;
          }};
}

Check fromIntegerCheck(const std::string &Name, const Scalar &From,
                       const Scalar &To, bool Signed) {
  return {Name, To, {From}, [=](Operands In) {
            APFloat Result(*To.Semantics);
            Result.convertFromAPInt(In[0], Signed, Nearest);
            return Result.bitcastToAPInt();
          }};
}

Check withBody(Check Plain, std::string Body) {
  Plain.Body = std::move(Body);
  return Plain;
}

/// A check of what a helper stores through its last parameter.
Check storedBy(Check Stored, const Scalar &Returned) {
  std::string Arguments;
  for (auto [I, T] : enumerate(Stored.Parameters))
    Arguments += formatv("{0} %a{1}, ", T.IR, I);
  Stored.Body =
      formatv("call {0} @{1}({2}ptr %out) nobuiltin\n%r = load {3}, ptr %out",
              Returned.IR, Stored.Name, Arguments, Stored.Result.IR);
  return Stored;
}

/// A check of what such a helper returns.
Check returnedBy(const Check &Returned) {
  std::string Call = storedBy(Returned, Returned.Result).Body;
  return withBody(Returned, "%r = " + Call.substr(0, Call.find('\n')));
}

void addIntegerChecks(std::vector<Check> &Checks, const Scalar &T) {
  auto Divides = [&](const char *Name,
                     APInt (APInt::*Divide)(const APInt &) const) {
    Checks.push_back(
        {Name + T.Mode + "3", T, {T, T}, [=](Operands In) -> Answer {
           return In[1].isZero() ? Answer() : (In[0].*Divide)(In[1]);
         }});
  };
  Divides("__udiv", &APInt::udiv);
  Divides("__umod", &APInt::urem);
  Divides("__div", &APInt::sdiv);
  Divides("__mod", &APInt::srem);
  auto Shifts = [&](const char *Name,
                    APInt (APInt::*Shift)(const APInt &) const) {
    Checks.push_back(
        {Name + T.Mode + "3", T, {T, I32}, [=](Operands In) -> Answer {
           return In[1].uge(T.Width) ? Answer() : (In[0].*Shift)(In[1]);
         }});
  };
  Shifts("__ashl", &APInt::shl);
  Shifts("__lshr", &APInt::lshr);
  Shifts("__ashr", &APInt::ashr);
  auto Counts = [&](const char *Name, unsigned (APInt::*Count)() const) {
    Checks.push_back({Name + T.Mode + "2", I32, {T}, [=](Operands In) {
                        return APInt(32, (In[0].*Count)());
                      }});
  };
  Counts("__popcount", &APInt::popcount);
  Counts("__clz", &APInt::countl_zero);
  Counts("__ctz", &APInt::countr_zero);

  auto Product = [](Operands In) { return In[0] * In[1]; };
  auto Overflows = [](Operands In) {
    bool Overflow;
    std::ignore = In[0].smul_ov(In[1], Overflow);
    return APInt(32, Overflow);
  };
  Checks.push_back({"__mul" + T.Mode + "3", T, {T, T}, Product});
  Checks.push_back(returnedBy({"__mulo" + T.Mode + "4", T, {T, T}, Product}));
  Checks.push_back(
      storedBy({"__mulo" + T.Mode + "4", I32, {T, T}, Overflows}, T));
}

void addConversionChecks(std::vector<Check> &Checks, const Scalar &T,
                         ArrayRef<Scalar> Others) {
  for (const Scalar &Wide : Others)
    if (Wide.Width > T.Width) {
      Checks.push_back(
          conversionCheck("__extend" + T.Mode + Wide.Mode + "2", T, Wide));
      Checks.push_back(
          conversionCheck("__trunc" + Wide.Mode + T.Mode + "2", Wide, T));
    }
  for (const Scalar &I : {I32, I64, I128})
    for (bool Signed : {false, true}) {
      Checks.push_back(
          toIntegerCheck((Signed ? "__fix" : "__fixuns") + T.Mode + I.Mode, T,
                         I, Signed, RoundingMode::TowardZero));
      Checks.push_back(fromIntegerCheck(
          (Signed ? "__float" : "__floatun") + I.Mode + T.Mode, I, T, Signed));
    }
}

void addArithmeticChecks(std::vector<Check> &Checks, const Scalar &T) {
  Checks.push_back(floatCheck("__add" + T.Mode + "3", T, 2, exactSum));
  Checks.push_back(floatCheck("__sub" + T.Mode + "3", T, 2, exactDifference));
  Checks.push_back(floatCheck("__mul" + T.Mode + "3", T, 2, exactProduct));
  Checks.push_back(floatCheck("__div" + T.Mode + "3", T, 2, exactQuotient));
  // Each has its results for less, equal, greater and unordered operands.
  const std::pair<const char *, std::array<int, 4>> Comparisons[] = {
      {"__eq", {-1, 0, 1, 1}},  {"__ne", {-1, 0, 1, 1}},
      {"__lt", {-1, 0, 1, 1}},  {"__le", {-1, 0, 1, 1}},
      {"__gt", {-1, 0, 1, -1}}, {"__ge", {-1, 0, 1, -1}},
      {"__unord", {0, 0, 0, 1}}};
  for (const auto &[Name, Results] : Comparisons)
    Checks.push_back(
        {Name + T.Mode + "2", I32, {T, T}, [=](Operands In) {
           return APInt(32, Results[T.decode(In[0]).compare(T.decode(In[1]))],
                        true);
         }});
}

FloatModel roundedTo(RoundingMode Mode) {
  return [=](FloatOperands In) {
    APFloat X = In[0];
    X.roundToIntegral(Mode);
    return X;
  };
}

void addLibmChecks(std::vector<Check> &Checks, const Scalar &T,
                   const std::string &Suffix, const Scalar &Long) {
  using enum RoundingMode;
  auto Add = [&](const char *Name, unsigned Arity, const FloatModel &Model) {
    Checks.push_back(floatCheck(Name + Suffix, T, Arity, Model));
  };
  Add("sqrt", 1, exactRoot);
  Add("fmod", 2, exactModulo);
  Add("fma", 3, exactMultiplyAdd);
  Add("floor", 1, roundedTo(TowardNegative));
  Add("ceil", 1, roundedTo(TowardPositive));
  Add("trunc", 1, roundedTo(TowardZero));
  Add("round", 1, roundedTo(NearestTiesToAway));
  for (const char *Name : {"roundeven", "rint", "nearbyint"})
    Add(Name, 1, roundedTo(Nearest));
  Add("fabs", 1, [](FloatOperands X) { return abs(X[0]); });
  Add("copysign", 2,
      [](FloatOperands X) { return APFloat::copySign(X[0], X[1]); });
  for (auto [Name, Pick] : {std::pair("fmin", &minnum),
                            {"fmax", &maxnum},
                            {"fminimum", &minimum},
                            {"fmaximum", &maximum},
                            {"fminimum_num", &minimumnum},
                            {"fmaximum_num", &maximumnum}})
    Add(Name, 2, [=](FloatOperands X) {
      // LLVM 19's minnum and maxnum pass over a signaling NaN.
      if (!StringRef(Name).ends_with("_num"))
        for (const APFloat &Operand : X)
          if (Operand.isSignaling())
            return Operand.makeQuiet();
      return Pick(X[0], X[1]);
    });
  for (auto [Name, Mode] : {std::pair("lround", NearestTiesToAway),
                            {"llround", NearestTiesToAway},
                            {"lrint", Nearest},
                            {"llrint", Nearest}})
    Checks.push_back(toIntegerCheck(Name + Suffix, T,
                                    Name[1] == 'l' ? I64 : Long, true, Mode));

  Checks.push_back({"ldexp" + Suffix, T, {T, I32}, [=](Operands In) {
                      return scalbn(T.decode(In[0]), In[1].getSExtValue(),
                                    Nearest)
                          .bitcastToAPInt();
                    }});
  Checks.push_back(
      returnedBy(floatCheck("frexp" + Suffix, T, 1, [](FloatOperands X) {
        int Power;
        return frexp(X[0], Power, Nearest);
      })));
  Checks.push_back(storedBy(
      {"frexp" + Suffix,
       I32,
       {T},
       [=](Operands In) {
         APFloat X = T.decode(In[0]);
         return APInt(32, X.isFiniteNonZero() ? ilogb(X) + 1 : 0, true);
       }},
      T));
  Checks.push_back(
      returnedBy(floatCheck("modf" + Suffix, T, 1, [](FloatOperands X) {
        return APFloat::copySign(X[0].isInfinity()
                                     ? APFloat::getZero(X[0].getSemantics())
                                     : X[0] - roundedTo(TowardZero)(X),
                                 X[0]);
      })));
  Checks.push_back(
      storedBy(floatCheck("modf" + Suffix, T, 1, roundedTo(TowardZero)), T));
}

/// Where the target lacks an instruction, these reach the helpers as compiled
/// code does, which shows that both sides agree on how values are passed.
std::vector<Check> instructionChecks(ArrayRef<Scalar> Types) {
  std::vector<Check> Checks;
  for (const Scalar &Wide : Types) {
    Checks.push_back(withBody(conversionCheck("fpext", Half, Wide),
                              "%r = fpext half %a0 to " + Wide.IR));
    Checks.push_back(withBody(conversionCheck("fptrunc", Wide, Half),
                              "%r = fptrunc " + Wide.IR + " %a0 to half"));
    Checks.push_back(withBody(floatCheck("fdiv", Wide, 2, exactQuotient),
                              "%r = fdiv " + Wide.IR + " %a0, %a1"));
    Checks.push_back(withBody(
        toIntegerCheck("fptoui", Wide, I32, false, RoundingMode::TowardZero),
        "%r = fptoui " + Wide.IR + " %a0 to i32"));
    Checks.push_back(
        {"fcmp",
         I32,
         {Wide, Wide},
         [=](Operands In) {
           return APInt(32, Wide.decode(In[0]) < Wide.decode(In[1]));
         },
         "%c = fcmp olt " + Wide.IR + " %a0, %a1\n%r = zext i1 %c to i32"});
    for (bool Signed : {false, true}) {
      std::string Sign = Signed ? "s" : "u";
      Checks.push_back(withBody(
          toIntegerCheck("fptoi", Wide, I64, Signed, RoundingMode::TowardZero),
          formatv("%r = fpto{0}i {1} %a0 to i64", Sign, Wide.IR)));
      Checks.push_back(
          withBody(fromIntegerCheck("itofp", I64, Wide, Signed),
                   formatv("%r = {0}itofp i64 %a0 to {1}", Sign, Wide.IR)));
    }
  }
  using Division =
      std::pair<const char *, APInt (APInt::*)(const APInt &) const>;
  for (const Scalar &T : {I32, I64})
    for (auto [Name, Divide] :
         {Division("udiv", &APInt::udiv), Division("sdiv", &APInt::sdiv),
          Division("urem", &APInt::urem), Division("srem", &APInt::srem)})
      Checks.push_back({Name,
                        T,
                        {T, T},
                        [=](Operands In) -> Answer {
                          return In[1].isZero() || In[1].isAllOnes()
                                     ? Answer()
                                     : (In[0].*Divide)(In[1]);
                        },
                        formatv("%r = {0} {1} %a0, %a1", Name, T.IR)});
  return Checks;
}

void addAtomicChecks(std::vector<Check> &Checks, unsigned Width,
                     unsigned Alignment) {
  Scalar T{"i" + utostr(Width), "", Width};
  // Memory ends up as Model says. The old value, %a0, must be returned too.
  auto Add = [&](const std::string &Operation,
                 const std::function<Answer(Operands)> &Model) {
    Checks.push_back(
        {Operation,
         T,
         {T, T},
         Model,
         formatv("store {0} %a0, ptr %out\n{1}\n%new = load atomic {0}, ptr "
                 "%out seq_cst, align {2}\n"
                 "%wrong = xor {0} %old, %a0\n%r = add {0} %new, %wrong",
                 T.IR, Operation, Alignment)});
  };
  auto Update = [&](const char *Name) -> std::string {
    return formatv("%old = atomicrmw {0} ptr %out, {1} %a1 seq_cst, align {2}",
                   Name, T.IR, Alignment);
  };
  Add(Update("xchg"), [](Operands In) { return In[1]; });
  Add(Update("add"), [](Operands In) { return In[0] + In[1]; });
  Add(Update("sub"), [](Operands In) { return In[0] - In[1]; });
  Add(Update("and"), [](Operands In) { return In[0] & In[1]; });
  Add(Update("or"), [](Operands In) { return In[0] | In[1]; });
  Add(Update("xor"), [](Operands In) { return In[0] ^ In[1]; });
  Add(Update("nand"), [](Operands In) { return ~(In[0] & In[1]); });
  Add(Update("max"), [](Operands In) { return APIntOps::smax(In[0], In[1]); });
  Add(formatv("%pair = cmpxchg ptr %out, {0} %a1, {0} 7 seq_cst seq_cst, align "
              "{1}\n"
              "%old = extractvalue {{{0}, i1} %pair, 0",
              T.IR, Alignment),
      [=](Operands In) { return In[0] == In[1] ? APInt(Width, 7) : In[0]; });
}

/// Each operand and each result has this many bytes of memory.
constexpr unsigned Slot = 16;
constexpr unsigned Samples = 100;
constexpr unsigned RowSize = 4 * Slot;

/// For each check, a function @checkN that fills in the last slot of each row.
std::string driversFor(ArrayRef<Check> Checks) {
  std::string Text;
  StringSet<> Declared;
  for (auto [N, C] : enumerate(Checks)) {
    std::string Loads;
    SmallVector<std::string> Arguments;
    for (auto [I, T] : enumerate(C.Parameters)) {
      Loads += formatv("%p{0} = getelementptr i128, ptr %row, i64 {0}\n%a{0} = "
                       "load {1}, ptr %p{0}\n",
                       I, T.IR);
      Arguments.push_back(formatv("{0} %a{1}", T.IR, I));
    }
    std::string Body = C.Body;
    if (Body.empty())
      Body = formatv("%r = call {0} @{1}({2}) nobuiltin", C.Result.IR, C.Name,
                     join(Arguments, ", "));
    if (StringRef(Body).contains('@') && Declared.insert(C.Name).second)
      Text += formatv("declare void @{0}()\n", C.Name);
    Text += formatv(R"(define void @check{0}(ptr %rows) {{
      start: br label %loop
      loop:
        %row = phi ptr [%rows, %start], [%next, %loop]
        %out = getelementptr i128, ptr %row, i64 3
        {1}{2}
        store {3} %r, ptr %out
        %next = getelementptr i128, ptr %row, i64 4
        %end = getelementptr i8, ptr %rows, i64 {4}
        %more = icmp ne ptr %next, %end
        br i1 %more, label %loop, label %done
      done: ret void
      })",
                    N, Loads, Body, C.Result.IR, Samples * RowSize);
  }
  return Text;
}

class RuntimeTest : public TestWithRunner {
protected:
  void verify(ArrayRef<Check> Checks) {
    verify(Checks, compileTestObject(Spec, driversFor(Checks)));
  }

  void verify(ArrayRef<Check> Checks, StringRef Object) {
    StringMap<uint64_t> Symbols = must(Machine->load({Object}, {}));
    for (auto [N, C] : enumerate(Checks))
      verify(C, Symbols.at("check" + utostr(N)));
  }

  void verify(const Check &C, uint64_t Entry) {
    // LLVM 19 aligns these operands otherwise, and the judge runs no such call.
    if (LLVM_VERSION_MAJOR < 22 && Spec.Name == "i686" &&
        (C.Result.Width == 128 ||
         any_of(C.Parameters, [](const Scalar &T) { return T.Width == 128; })))
      return;
    std::vector<std::vector<APInt>> Rows(Samples);
    std::vector<uint8_t> Bytes(Samples * RowSize);
    for (auto [Row, In] : enumerate(Rows)) {
      do
        In = C.drawOperands(Dice);
      while (!C.Model(In));
      for (auto [I, X] : enumerate(In))
        for (unsigned Byte = 0; Byte < X.getBitWidth() / 8; ++Byte)
          Bytes[Row * RowSize + I * Slot + placeOf(Byte, X)] =
              X.extractBitsAsZExtValue(8, 8 * Byte);
    }
    MachineCall Call{{{arena::Arguments, Bytes}},
                     {{arena::Arguments, Bytes.size()}}};
    MachineResult Ran = must(Machine->run(Entry, {Call}, 10)).front();
    ASSERT_EQ(Ran.Reason, "") << C.Name;
    for (auto [Row, In] : enumerate(Rows)) {
      APInt Actual(C.Result.Width, 0);
      for (unsigned Byte = 0; Byte < C.Result.Width / 8; ++Byte)
        Actual.insertBits(
            Ran.Read[0][Row * RowSize + 3 * Slot + placeOf(Byte, Actual)],
            8 * Byte, 8);
      ASSERT_TRUE(C.accepts(In, Actual));
    }
  }

  /// Older versions pass an fp128 otherwise on i686, and cannot convert one to
  /// a half on PowerPC.
  std::vector<Scalar> typesBefore22() const {
    if (Spec.Name == "i686" || Triple(Spec.TripleName).isPPC())
      return {Single, Double};
    return {Single, Double, Quad};
  }

  /// Where in memory the byte of \p X with this \p Significance lies.
  unsigned placeOf(unsigned Significance, const APInt &X) const {
    return Order == endianness::big ? X.getBitWidth() / 8 - 1 - Significance
                                    : Significance;
  }

  Random Dice{xxh3_64bits(GetParam())};
};

TEST_P(RuntimeTest, ArithmeticAgreesWithLLVM) {
  std::vector<Check> Checks = instructionChecks(
      LLVM_VERSION_MAJOR >= 22 ? std::vector{Single, Double, Quad}
                               : typesBefore22());
  for (const Scalar &T : {I32, I64, I128})
    addIntegerChecks(Checks, T);
  Triple Target(Spec.TripleName);
  std::vector<Scalar> Types = floatsOf(Target);
  for (const Scalar &T : Types)
    addConversionChecks(Checks, T, Types);
  // There LLVM and compiler-rt pass it an integer.
  for (Check &Each : Checks)
    if (Target.getArch() == Triple::x86_64 && Each.Name == "__extendbfsf2")
      Each.Parameters[0].IR = "i16";
  bool LongDoubleIsQuad = Target.isAArch64() || Target.isRISCV();
  for (const auto &[T, Suffix] :
       {std::pair(Single, "f"),
        {Double, ""},
        {Types.back(), LongDoubleIsQuad ? "l" : "f128"}}) {
    addArithmeticChecks(Checks, T);
    addLibmChecks(Checks, T, Suffix, WordWidth == 32 ? I32 : I64);
  }
  verify(Checks);
}

TEST_P(RuntimeTest, OlderCompilersReachTheHelpers) {
  std::vector<Check> Checks = instructionChecks(typesBefore22());
  int Tried = 0;
  for (const char *Name : {"llc-16", "llc-19"}) {
    std::optional<std::string> Path = expectedToOptional(findProgram(Name));
    if (!Path)
      continue;
    SCOPED_TRACE(Name);
    ++Tried;
    ProgramResult Compiled =
        must(runProgram({*Path, "-filetype=obj", "-mtriple=" + Spec.TripleName,
                         "-mcpu=" + Spec.CPU, "-mattr=" + Spec.Features,
                         "-target-abi=" + Spec.ABI},
                        driversFor(Checks), {.CpuSeconds = 20}));
    ASSERT_TRUE(Compiled.End.succeeded()) << Compiled.End.Errors;
    verify(Checks, Compiled.Output);
  }
  if (!Tried)
    GTEST_SKIP() << "no older llc is installed";
}

TEST_P(RuntimeTest, AtomicsUpdateMemory) {
  if (Spec.Name == "aarch64")
    Spec.Features = "+outline-atomics";
  else if (Triple(Spec.TripleName).isPPC())
    // With them, LLVM 19 and 22 crash on an i128 maximum.
    Spec.Features = "-quadword-atomics";
  else if (Spec.FeatureSet == "imf")
    Spec.Features = "+m,+f,+forced-atomics";
  std::vector<Check> Checks;
  for (unsigned Width : {8, 16, 32, 64, 128})
    addAtomicChecks(Checks, Width, Width / 8);
  addAtomicChecks(Checks, 32, 1);
  verify(Checks);
}

TEST_P(RuntimeTest, MemoryFunctionsKeepToTheirBytes) {
  uint64_t Entry = must(load({formatv(R"(
    declare ptr @memmove(ptr, ptr, i{0})
    declare ptr @memset(ptr, i32, i{0})
    declare i32 @memcmp(ptr, ptr, i{0})
    define void @entry(ptr %in, ptr %out) {{
      %bytes = load <4 x i8>, ptr %in
      %numbers = zext <4 x i8> %bytes to <4 x i{0}>
      %places = getelementptr i8, ptr %out, <4 x i{0}> %numbers
      %to = extractelement <4 x ptr> %places, i32 0
      %from = extractelement <4 x ptr> %places, i32 1
      %fill = extractelement <4 x ptr> %places, i32 2
      %size = extractelement <4 x i{0}> %numbers, i32 3
      %order = call i32 @memcmp(ptr %to, ptr %from, i{0} %size)
      store i32 %order, ptr %in
      call ptr @memmove(ptr %to, ptr %from, i{0} %size)
      call ptr @memset(ptr %fill, i32 -2, i{0} %size)
      ret void
    })",
                                      WordWidth)
                                  .str()}))
                       .at("entry");
  for (unsigned Sample = 0; Sample < Samples; ++Sample) {
    auto Offset = [&] {
      return uint8_t(Dice.below(20) * Dice.pick({1, 8, 8}));
    };
    uint8_t To = Offset(), From = Offset(), Fill = Offset(),
            Size = Dice.below(100);
    std::vector<uint8_t> Memory(256);
    for (uint8_t &Byte : Memory)
      Byte = Dice.next();
    MachineCall Call{
        {{arena::Arguments, {To, From, Fill, Size}}, {arena::Result, Memory}},
        {{arena::Arguments, 4}, {arena::Result, Memory.size()}}};
    MachineResult Ran = must(Machine->run(Entry, {Call}, 10)).front();
    auto Sign = static_cast<int32_t>(
        support::endian::read32(Ran.Read.at(0).data(), Order));
    ASSERT_TRUE((Sign <=> 0) ==
                (memcmp(&Memory[To], &Memory[From], Size) <=> 0));
    memmove(&Memory[To], &Memory[From], Size);
    memset(&Memory[Fill], 0xFE, Size);
    ASSERT_EQ(Ran.Read[1], Memory);
  }
}

/// These have helpers under other names too, which only instructions reach.
class BuiltRuntimeTest : public RuntimeTest {};

TEST_P(BuiltRuntimeTest, InstructionsReachTheHelpers) {
  verify(instructionChecks({Single, Double}));
}

INSTANTIATE_TEST_SUITE_P(Runners, BuiltRuntimeTest,
                         testing::ValuesIn(TargetsWithBuiltRunners),
                         TestWithRunner::nameOf);

INSTANTIATE_TEST_SUITE_P(Runners, RuntimeTest,
                         testing::Values("x86_64", "aarch64", "riscv64:i",
                                         "riscv64:imf", "riscv64:gc",
                                         "riscv32:i", "riscv32:imf",
                                         "riscv32:gc", "i686", "armv7",
                                         "ppc64le", "ppc64:pwr7"),
                         TestWithRunner::nameOf);

using CoreOperands = ArrayRef<runtime::Bits>;

void verifyCore(const Check &C,
                function_ref<runtime::Bits(CoreOperands)> Core) {
  Random Dice(xxh3_64bits(C.Name));
  // APFloat takes a step for each bit of a remainder's quotient.
  for (int Left = C.Name == "fmod" ? 200 : 4000; Left; --Left) {
    std::vector<APInt> In = C.drawOperands(Dice);
    runtime::Bits Encoded[3] = {};
    for (auto [I, X] : enumerate(In))
      memcpy(&Encoded[I], X.getRawData(), X.getBitWidth() / 8);
    runtime::Bits Result = Core(Encoded);
    uint64_t Words[] = {uint64_t(Result), uint64_t(Result >> 64)};
    ASSERT_TRUE(C.accepts(In, APInt(C.Result.Width, Words))) << C.Result.IR;
  }
}

TEST(SoftFloat, RoundsCorrectlyInEveryFormat) {
  using namespace runtime;
  for (const Scalar &T : Floats) {
    Format F = T.Format;
    verifyCore(floatCheck("add", T, 2, exactSum),
               [&](CoreOperands X) { return add(F, X[0], X[1]); });
    verifyCore(floatCheck("sub", T, 2, exactDifference),
               [&](CoreOperands X) { return subtract(F, X[0], X[1]); });
    verifyCore(floatCheck("mul", T, 2, exactProduct),
               [&](CoreOperands X) { return multiply(F, X[0], X[1]); });
    verifyCore(floatCheck("div", T, 2, exactQuotient),
               [&](CoreOperands X) { return divide(F, X[0], X[1]); });
    verifyCore(floatCheck("fmod", T, 2, exactModulo),
               [&](CoreOperands X) { return modulo(F, X[0], X[1]); });
    verifyCore(floatCheck("fma", T, 3, exactMultiplyAdd), [&](CoreOperands X) {
      return multiplyAdd(F, X[0], X[1], X[2]);
    });
    verifyCore(floatCheck("sqrt", T, 1, exactRoot),
               [&](CoreOperands X) { return squareRoot(F, X[0]); });
    for (const Scalar &To : Floats)
      verifyCore(conversionCheck("convert", T, To),
                 [&](CoreOperands X) { return convert(F, To.Format, X[0]); });
  }
}

} // namespace
} // namespace iselfuzz
