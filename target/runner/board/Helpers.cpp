// The runtime helpers as the host computes them. The arithmetic is that of
// target/runner/runtime/, and so are the choices where real libraries differ.

#include "Board.h"
#include "SoftFloat.h"

#include <algorithm>
#include <math.h>

namespace iselfuzz::board {

using namespace runtime;

constexpr unsigned Int = 2, Long = 4, Pointer = 2;

/// A helper's body, which has its operands in X.
#define COMPUTE(...)                                                           \
  [=]([[maybe_unused]] Processor &Core,                                        \
      [[maybe_unused]] const Value *X) -> Value { return __VA_ARGS__; }

static Int128 signedOf(Value Number, unsigned Size) {
  return static_cast<Int128>(Number << (128 - 8 * Size)) >> (128 - 8 * Size);
}

static Value magnitudeOf(Int128 Number) {
  return Number < 0 ? -static_cast<Value>(Number) : Number;
}

std::pair<Value, Value> divide(Value A, Value B, unsigned Size, bool Signed) {
  if (B == 0)
    return {0, A};
  if (!Signed)
    return {A / B, A % B};
  Int128 Left = signedOf(A, Size), Right = signedOf(B, Size);
  auto [Quotient, Rest] =
      divide(magnitudeOf(Left), magnitudeOf(Right), Size, false);
  Value Mask = lowBits(8 * static_cast<int>(Size));
  return {((Left < 0) != (Right < 0) ? -Quotient : Quotient) & Mask,
          (Left < 0 ? -Rest : Rest) & Mask};
}

static Value load(Processor &Core, Value Address, unsigned Size) {
  return fromBytes(Core.read(Address, Size));
}

/// Gives \p Result, so that a body can store on its way.
static Value store(Processor &Core, Value Address, const Bytes &Stored,
                   Value Result = 0) {
  Core.write(Address, Stored);
  return Result;
}

namespace {
/// A type under libgcc's name for it.
struct Mode {
  std::string Name;
  unsigned Size;
  Format F = {};
};
} // namespace

static void addInteger(HelperTable &Table, const Mode &M) {
  unsigned N = M.Size;
  auto Add = [&](const char *Name, unsigned Second, auto Compute) {
    Table[Name + M.Name + "3"] = {N, {N, Second}, Compute};
  };
  Add("__mul", N, COMPUTE(X[0] * X[1]));
  Add("__div", N, COMPUTE(divide(X[0], X[1], N, true).first));
  Add("__mod", N, COMPUTE(divide(X[0], X[1], N, true).second));
  Add("__udiv", N, COMPUTE(divide(X[0], X[1], N, false).first));
  Add("__umod", N, COMPUTE(divide(X[0], X[1], N, false).second));
  unsigned Last = 8 * N - 1;
  Add("__ashl", Int, COMPUTE(X[0] << (X[1] & Last)));
  Add("__lshr", Int, COMPUTE(X[0] >> (X[1] & Last)));
  Add("__ashr", Int, COMPUTE(signedOf(X[0], N) >> (X[1] & Last)));
  Table["__mulo" + M.Name + "4"] = {
      N, {N, N, Pointer}, [=](Processor &Core, const Value *X) {
        Int128 A = signedOf(X[0], N), B = signedOf(X[1], N);
        Value Largest = lowBits(static_cast<int>(Last)) + ((A < 0) != (B < 0));
        bool Overflows = B != 0 && magnitudeOf(A) > Largest / magnitudeOf(B);
        return store(Core, X[2], toBytes(Overflows, Int), X[0] * X[1]);
      }};
  Table["__popcount" + M.Name + "2"] = {
      Int, {N}, COMPUTE(__builtin_popcountg(X[0]))};
  Table["__clz" + M.Name + "2"] = {
      Int, {N}, COMPUTE(__builtin_clzg(X[0], 128) - (127 - Last))};
}

static void addAtomics(HelperTable &Table, unsigned N) {
  std::string Suffix = "_" + std::to_string(N);
  auto Update = [&](const std::string &Name, auto Next) {
    Table[Name + Suffix] = {
        N, {Pointer, N}, [=](Processor &Core, const Value *X) {
          Value Old = load(Core, X[0], N);
          return store(Core, X[0], toBytes(Next(Old, X[1]), N), Old);
        }};
  };
  auto Fetch = [&](const std::string &Name, auto Next) {
    Update("__sync_fetch_and_" + Name, Next);
    Update("__atomic_fetch_" + Name, Next);
  };
  auto Less = [=](Value A, Value B) { return signedOf(A, N) < signedOf(B, N); };
  Fetch("add", std::plus());
  Fetch("sub", std::minus());
  Fetch("and", std::bit_and());
  Fetch("or", std::bit_or());
  Fetch("xor", std::bit_xor());
  Fetch("nand", [](Value A, Value B) { return ~(A & B); });
  Fetch("max", [=](Value A, Value B) { return std::max(A, B, Less); });
  Fetch("min", [=](Value A, Value B) { return std::min(A, B, Less); });
  Fetch("umax", [](Value A, Value B) { return std::max(A, B); });
  Fetch("umin", [](Value A, Value B) { return std::min(A, B); });
  for (const char *Name :
       {"__sync_lock_test_and_set", "__atomic_exchange", "__atomic_store"})
    Update(Name, [](Value, Value B) { return B; });
  Table["__atomic_store" + Suffix].Result = 0;
  Table["__atomic_load" + Suffix] = {
      N, {Pointer}, COMPUTE(load(Core, X[0], N))};
  Table["__sync_val_compare_and_swap" + Suffix] = {
      N, {Pointer, N, N}, [=](Processor &Core, const Value *X) {
        Value Old = load(Core, X[0], N);
        return Old == X[1] ? store(Core, X[0], toBytes(X[2], N), Old) : Old;
      }};
  Table["__atomic_compare_exchange" + Suffix] = {
      1, {Pointer, Pointer, N}, [=](Processor &Core, const Value *X) {
        Bytes Old = Core.read(X[0], N);
        return Old == Core.read(X[1], N)
                   ? store(Core, X[0], toBytes(X[2], N), true)
                   : store(Core, X[1], Old, false);
      }};
}

/// How many bytes come before the first that is \p Wanted, or else \p Most.
static uint16_t find(Processor &Core, Value Start, uint8_t Wanted,
                     uint16_t Most = UINT16_MAX) {
  uint16_t Count = 0;
  while (Count < Most && load(Core, Start + Count, 1) != Wanted)
    ++Count;
  return Count;
}

static Bytes readString(Processor &Core, Value Start) {
  return Core.read(Start, find(Core, Start, 0) + 1);
}

static Value order(const Bytes &A, const Bytes &B) { return (A > B) - (A < B); }

static void addMemory(HelperTable &Table) {
  // An int, a size and a pointer are all two bytes.
  auto Add = [&](const char *Name, unsigned Count, auto Compute) {
    Table[Name] = {Int, std::vector(Count, Int), Compute};
  };
  Add("memcpy", 3, COMPUTE(store(Core, X[0], Core.read(X[1], X[2]), X[0])));
  Table["memmove"] = Table["memcpy"];
  Add("mempcpy", 3,
      COMPUTE(store(Core, X[0], Core.read(X[1], X[2]), X[0] + X[2])));
  Add("memset", 3,
      COMPUTE(store(Core, X[0], Bytes(X[2], uint8_t(X[1])), X[0])));
  Add("memcmp", 3,
      COMPUTE(order(Core.read(X[0], X[2]), Core.read(X[1], X[2]))));
  Table["bcmp"] = Table["memcmp"];
  Add("memchr", 3, [](Processor &Core, const Value *X) {
    Value Offset = find(Core, X[0], X[1], X[2]);
    return Offset < X[2] ? X[0] + Offset : 0;
  });
  Add("strlen", 1, COMPUTE(find(Core, X[0], 0)));
  Add("strnlen", 2, COMPUTE(find(Core, X[0], 0, X[1])));
  Add("strcmp", 2,
      COMPUTE(order(readString(Core, X[0]), readString(Core, X[1]))));
  Add("strcpy", 2, COMPUTE(store(Core, X[0], readString(Core, X[1]), X[0])));
  Add("stpcpy", 2,
      COMPUTE(store(Core, X[0], readString(Core, X[1]),
                    X[0] + find(Core, X[1], 0))));

  Add("__atomic_load", 3, COMPUTE(store(Core, X[2], Core.read(X[1], X[0]))));
  Add("__atomic_store", 3, COMPUTE(store(Core, X[1], Core.read(X[2], X[0]))));
  Add("__atomic_exchange", 4, [](Processor &Core, const Value *X) {
    Bytes Old = Core.read(X[1], X[0]);
    Core.write(X[1], Core.read(X[2], X[0]));
    return store(Core, X[3], Old);
  });
  Add("__atomic_compare_exchange", 4, [](Processor &Core, const Value *X) {
    Bytes Old = Core.read(X[1], X[0]);
    return Old == Core.read(X[2], X[0])
               ? store(Core, X[1], Core.read(X[3], X[0]), true)
               : store(Core, X[2], Old, false);
  });
  for (const char *Name : {"__sync_synchronize", "iselfuzz_clobber"})
    Table[Name] = {0, {}, COMPUTE(0)};
  for (const char *Name : {"abort", "__stack_chk_fail", "_Unwind_Resume"})
    Add(Name, 0, [=](Processor &, const Value *) -> Value {
      throw Mishap{Mishap::Fault, std::string("a call of ") + Name};
    });
}

static void addArithmetic(HelperTable &Table, const Mode &M) {
  unsigned N = M.Size;
  Format F = M.F;
  Table["__add" + M.Name + "3"] = {N, {N, N}, COMPUTE(add(F, X[0], X[1]))};
  Table["__sub" + M.Name + "3"] = {N, {N, N}, COMPUTE(subtract(F, X[0], X[1]))};
  Table["__mul" + M.Name + "3"] = {N, {N, N}, COMPUTE(multiply(F, X[0], X[1]))};
  Table["__div" + M.Name + "3"] = {
      N, {N, N}, COMPUTE(runtime::divide(F, X[0], X[1]))};
  for (std::string Name : {"eq", "ne", "lt", "le", "gt", "ge"}) {
    int Unordered = Name[0] == 'g' ? -1 : 1;
    Table["__" + Name + M.Name + "2"] = {
        Int, {N, N}, COMPUTE(compare(F, X[0], X[1], Unordered))};
  }
  Table["__unord" + M.Name + "2"] = {
      Int, {N, N}, COMPUTE(F.isNaN(X[0]) || F.isNaN(X[1]))};
  Table["__powi" + M.Name + "2"] = {
      N, {N, Int}, COMPUTE(integerPower(F, X[0], int16_t(X[1])))};
}

static void addConversions(HelperTable &Table, const Mode &Float,
                           const Mode &Integer) {
  Format F = Float.F;
  unsigned N = Integer.Size;
  int Width = 8 * static_cast<int>(N);
  std::string Out = Float.Name + Integer.Name, In = Integer.Name + Float.Name;
  Table["__fix" + Out] = {
      N, {Float.Size}, COMPUTE(toInteger(F, X[0], Width, true))};
  Table["__fixuns" + Out] = {
      N, {Float.Size}, COMPUTE(toInteger(F, X[0], Width, false))};
  Table["__float" + In] = {
      Float.Size, {N}, COMPUTE(fromSigned(F, signedOf(X[0], N)))};
  Table["__floatun" + In] = {
      Float.Size, {N}, COMPUTE(fromInteger(F, false, X[0]))};
}

static void addExactLibm(HelperTable &Table, const Mode &M,
                         const std::string &Suffix) {
  unsigned N = M.Size;
  Format F = M.F;
  auto Add = [&](const std::string &Name, unsigned Count, auto Compute) {
    Table[Name + Suffix] = {N, std::vector(Count, N), Compute};
  };
  Add("sqrt", 1, COMPUTE(squareRoot(F, X[0])));
  Add("fabs", 1, COMPUTE(F.magnitude(X[0])));
  Add("copysign", 2, COMPUTE(copySign(F, X[0], X[1])));
  Add("fmod", 2, COMPUTE(modulo(F, X[0], X[1])));
  Add("fma", 3, COMPUTE(multiplyAdd(F, X[0], X[1], X[2])));
  using enum Rounding;
  for (const auto &[Name, How] :
       {std::pair<std::string, Rounding>{"floor", Down},
        {"ceil", Up},
        {"trunc", TowardZero},
        {"round", NearestAway},
        {"roundeven", NearestEven},
        {"rint", NearestEven},
        {"nearbyint", NearestEven}}) {
    Add(Name, 1, COMPUTE(roundToIntegral(F, X[0], How)));
    if (Name != "round" && Name != "rint")
      continue;
    for (int Size : {Long, 2 * Long})
      Table[((Size == Long ? "l" : "ll") + Name).append(Suffix)] = {
          static_cast<unsigned>(Size),
          {N},
          COMPUTE(toInteger(F, roundToIntegral(F, X[0], How), 8 * Size, true))};
  }
  for (const auto &[Ending, Rule] :
       {std::pair<std::string, IgnoredNaNs>{"", IgnoredNaNs::Quiet},
        {"imum", IgnoredNaNs::None},
        {"imum_num", IgnoredNaNs::All}}) {
    Add("fmin" + Ending, 2, COMPUTE(extreme(F, X[0], X[1], false, Rule)));
    Add("fmax" + Ending, 2, COMPUTE(extreme(F, X[0], X[1], true, Rule)));
  }
  Table["ldexp" + Suffix] = {
      N, {N, Int}, COMPUTE(scale(F, X[0], int16_t(X[1])))};
  Table["frexp" + Suffix] = {
      N, {N, Pointer}, [=](Processor &Core, const Value *X) {
        int Power = 0;
        Value Fraction = splitExponent(F, X[0], Power);
        return store(Core, X[1], toBytes(Power, Int), Fraction);
      }};
  Table["modf" + Suffix] = {
      N,
      {N, Pointer},
      COMPUTE(store(Core, X[1],
                    toBytes(roundToIntegral(F, X[0], TowardZero), N),
                    fractionalPart(F, X[0])))};
}

/// Transcendental.cpp defines these in place of the host's library, so that a
/// reproducer gets the same results anywhere.
static void addInexactLibm(HelperTable &Table, const Mode &M,
                           const std::string &Suffix) {
  unsigned N = M.Size;
  auto In = [F = M.F](Value A) {
    return std::bit_cast<double>(uint64_t(convert(F, DoubleFormat, A)));
  };
  auto Out = [F = M.F](double A) {
    return convert(DoubleFormat, F, std::bit_cast<uint64_t>(A));
  };
  using Unary = std::pair<const char *, double (*)(double)>;
  // clang-format off
  for (auto [Name, Function] : {
           Unary{"exp", exp}, {"exp2", exp2}, {"exp10", exp10}, {"log", log},
           {"log2", log2}, {"log10", log10}, {"sin", sin}, {"cos", cos},
           {"tan", tan}, {"asin", asin}, {"acos", acos}, {"atan", atan},
           {"sinh", sinh}, {"cosh", cosh}, {"tanh", tanh}})
    Table[Name + Suffix] = {N, {N}, COMPUTE(Out(Function(In(X[0]))))};
  // clang-format on
  Table["pow" + Suffix] = {N, {N, N}, COMPUTE(Out(pow(In(X[0]), In(X[1]))))};
  Table["atan2" + Suffix] = {
      N, {N, N}, COMPUTE(Out(atan2(In(X[0]), In(X[1]))))};
}

HelperTable commonHelpers() {
  const Mode Integers[] = {
      {"qi", 1}, {"hi", 2}, {"si", 4}, {"di", 8}, {"ti", 16}};
  const Mode Single{"sf", 4, SingleFormat}, Double{"df", 8, DoubleFormat},
      Quad{"tf", 16, QuadFormat};
  const Mode Floats[] = {
      {"hf", 2, HalfFormat}, {"bf", 2, BFloatFormat}, Single, Double, Quad};
  HelperTable Table;
  addMemory(Table);
  for (const Mode &Integer : Integers) {
    addInteger(Table, Integer);
    addAtomics(Table, Integer.Size);
    for (const Mode &Float : Floats)
      addConversions(Table, Float, Integer);
  }
  for (const Mode &From : Floats) {
    addArithmetic(Table, From);
    for (const Mode &To : Floats)
      Table[(From.Size < To.Size ? "__extend" : "__trunc") + From.Name +
            To.Name + "2"] = {
          To.Size, {From.Size}, COMPUTE(convert(From.F, To.F, X[0]))};
  }
  Table["__gnu_h2f_ieee"] = Table["__extendhfsf2"];
  Table["__gnu_f2h_ieee"] = Table["__truncsfhf2"];
  for (const auto &[M, Suffix] :
       {std::pair{Single, "f"}, {Double, ""}, {Quad, "l"}, {Quad, "f128"}}) {
    addExactLibm(Table, M, Suffix);
    addInexactLibm(Table, M, Suffix);
  }
  return Table;
}

} // namespace iselfuzz::board
