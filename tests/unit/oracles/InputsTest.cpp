#include "oracles/inputs/EveryInput.h"
#include "oracles/inputs/InputText.h"
#include "oracles/inputs/Trials.h"
#include "target/ir/IRText.h"
#include "tests/unit/TestSupport.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {
namespace {

using testing::AllOf;
using testing::HasSubstr;

const APInt &bitsOf(const Trial &Made, unsigned Argument, unsigned Lane = 0) {
  return Made.Input.Arguments[Argument].Lanes[Lane].Bits;
}

APFloat floatOf(const Trial &Made, unsigned Argument) {
  return {Made.Input.Arguments[Argument].Ty->getFltSemantics(),
          bitsOf(Made, Argument)};
}

class InputsTest : public testing::Test {
protected:
  const Function &define(StringRef Text) {
    M = must(parseIR(Text, "test", Context, &Target));
    return *M->getFunction("f");
  }

  const Function &taking(StringRef Parameters) {
    return define("define void @f(" + Parameters.str() + ") { ret void }");
  }

  std::vector<Trial> trials(const Function &F, unsigned Count,
                            uint64_t Seed = 0) {
    return findTrials(F, Target.Semantics, Count, Seed).trials();
  }

  /// For how many of 20 seeds some trial among \p Count is \p Wanted.
  unsigned seedsThatHit(const Function &F, unsigned Count,
                        function_ref<bool(const Trial &)> Wanted) {
    return count_if(seq(20), [&](unsigned Seed) {
      return any_of(trials(F, Count, Seed), Wanted);
    });
  }

  std::string run(const Function &F, StringRef Input) {
    RefOutcome Outcome =
        interpret(F, must(parseInput(Input, F)), Target.Semantics);
    return Outcome.Reason + formatValue(Outcome.Result);
  }

  TargetSpec Target = testTarget("x86_64");
  LLVMContext Context;
  std::unique_ptr<Module> M;
};

TEST_F(InputsTest, ComputedValuesMeetTheirBounds) {
  const Function &F = define(R"(
    define i8 @f(i64 %x, ptr %p) {
      %y = load i32, ptr %p
      %mixed = xor i64 %x, 81985529216486895
      %scaled = mul i64 %mixed, 1000003
      %sum = add i64 %scaled, 77777777777
      %first = icmp eq i64 %sum, 123456789012345
      %odd = mul i32 %y, 40503
      %field = lshr i32 %odd, 3
      %second = icmp eq i32 %field, 19088743
      %low = zext i1 %first to i8
      %both = select i1 %second, i8 2, i8 %low
      ret i8 %both
    })");
  for (unsigned Result : {1, 2})
    EXPECT_EQ(seedsThatHit(F, 32,
                           [&](const Trial &Made) {
                             return Made.Reference.Result.Lanes[0].Bits ==
                                    Result;
                           }),
              20U);
}

TEST_F(InputsTest, ASumInsideJustSaturatesAndJustDoesNot) {
  const Function &F = define(R"(
    define <2 x i32> @f(<2 x i32> %x) {
      %odd = mul <2 x i32> %x, <i32 40503, i32 77777>
      %sum = call <2 x i32> @llvm.sadd.sat.v2i32(<2 x i32> %odd, <2 x i32> <i32 999, i32 123456>)
      ret <2 x i32> %sum
    })");
  for (unsigned Above : {0, 1})
    EXPECT_EQ(seedsThatHit(F, 32,
                           [&](const Trial &Made) {
                             return bitsOf(Made, 0, 1) * 77777 + 123456 ==
                                    0x7fffffffU + Above;
                           }),
              20U);
}

TEST_F(InputsTest, FewInputsAreAllTried) {
  for (StringRef Name : {"x86_64", "aarch64:sve"}) {
    Target = testTarget(Name);
    const Function &F = taking("i1 %a, <2 x i2> %b, i3 %c");
    StringSet<> Seen;
    for (const Trial &Made : trials(F, enoughTrials(F, 32), 3))
      Seen.insert(formatValue(Made.Input.Arguments[0]) +
                  formatValue(Made.Input.Arguments[1]) +
                  formatValue(Made.Input.Arguments[2]));
    EXPECT_EQ(Seen.size(), 256U) << Name.str();
  }
  EXPECT_EQ(enoughTrials(taking("i16 %a"), 32), 32U);
  EXPECT_EQ(enoughTrials(taking("i8 %a, ptr %p"), 32), 32U);
}

TEST_F(InputsTest, SpecialFloatsComeInTheFirstSixteen) {
  for (const char *Ty : {"half", "bfloat", "float", "double", "fp128"})
    for (FPClassTest Class :
         {fcNegZero, fcPosZero, fcSNan, fcQNan, fcPosInf, fcNegInf})
      EXPECT_EQ(seedsThatHit(taking(Ty), 16,
                             [&](const Trial &Made) {
                               return floatOf(Made, 0).classify() == Class;
                             }),
                20U)
          << Ty << ' ' << Class;
}

TEST_F(InputsTest, CarriesAndOverflowsComeEarly) {
  EXPECT_GE(seedsThatHit(taking("i128, i128"), 32,
                         [](const Trial &Made) {
                           APInt Sum = bitsOf(Made, 0) + bitsOf(Made, 1);
                           return Sum.trunc(64).ult(bitsOf(Made, 0).trunc(64));
                         }),
            20U);
  EXPECT_GE(seedsThatHit(taking("i32, i32"), 32,
                         [](const Trial &Made) {
                           bool Overflows = false;
                           (void)bitsOf(Made, 1).ssub_ov(bitsOf(Made, 0),
                                                         Overflows);
                           return Overflows;
                         }),
            19U);
  EXPECT_GE(seedsThatHit(taking("i96, i96"), 64,
                         [](const Trial &Made) {
                           return bitsOf(Made, 0) == bitsOf(Made, 1);
                         }),
            18U);
}

TEST_F(InputsTest, SolvesForTheProgramsConstants) {
  const Function &F = define(R"(define i1 @f(i64 %x) {
    %sum = add i64 %x, 123456789
    %hit = icmp eq i64 %sum, 987654321987
    ret i1 %hit
  })");
  EXPECT_GE(seedsThatHit(F, 1000,
                         [](const Trial &Made) {
                           return Made.Reference.Result.Lanes[0].Bits.isOne();
                         }),
            12U);
}

APFloat converted(APFloat Number, const fltSemantics &Format) {
  bool LosesInfo = false;
  Number.convert(Format, APFloat::rmNearestTiesToEven, &LosesInfo);
  return Number;
}

bool differ(const APFloat &Once, const APFloat &Twice) {
  return !Once.isNaN() && !Once.bitwiseIsEqual(Twice);
}

TEST_F(InputsTest, ShowsAFusedMultiplyAddThatRoundsTwice) {
  auto RoundsTwice = [](const Trial &Made) {
    APFloat Fused = floatOf(Made, 0);
    const fltSemantics &Narrow = Fused.getSemantics();
    const fltSemantics &Wide = APFloat::getSizeInBits(Narrow) == 16
                                   ? APFloat::IEEEsingle()
                                   : APFloat::IEEEdouble();
    APFloat Widened = converted(Fused, Wide);
    Fused.fusedMultiplyAdd(floatOf(Made, 1), floatOf(Made, 2),
                           APFloat::rmNearestTiesToEven);
    Widened.fusedMultiplyAdd(converted(floatOf(Made, 1), Wide),
                             converted(floatOf(Made, 2), Wide),
                             APFloat::rmNearestTiesToEven);
    return differ(Fused, converted(Widened, Narrow));
  };
  for (const char *Ty : {"half", "bfloat", "float"})
    EXPECT_GE(seedsThatHit(taking(formatv("{0}, {0}, {0}", Ty).str()), 400,
                           RoundsTwice),
              18U)
        << Ty;
}

TEST_F(InputsTest, ShowsAConversionThatRoundsTwice) {
  EXPECT_GE(seedsThatHit(taking("double"), 400,
                         [](const Trial &Made) {
                           APFloat Single = converted(floatOf(Made, 0),
                                                      APFloat::IEEEsingle());
                           return differ(
                               converted(floatOf(Made, 0), APFloat::IEEEhalf()),
                               converted(Single, APFloat::IEEEhalf()));
                         }),
            18U);
  EXPECT_GE(seedsThatHit(taking("i64"), 1000,
                         [](const Trial &Made) {
                           uint64_t Value = bitsOf(Made, 0).getZExtValue();
                           return static_cast<float>(Value) !=
                                  static_cast<float>(
                                      static_cast<double>(Value));
                         }),
            14U);
}

TEST_F(InputsTest, TheCodeSaysWhichRoundingTrapsComeEarly) {
  const Function &F =
      define("define float @f(i64 %x) { %r = uitofp i64 %x to float\n"
             "ret float %r }");
  EXPECT_GE(seedsThatHit(F, 32,
                         [](const Trial &Made) {
                           uint64_t Value = bitsOf(Made, 0).getZExtValue();
                           return static_cast<float>(Value) !=
                                  static_cast<float>(
                                      static_cast<double>(Value));
                         }),
            5U);
}

TEST_F(InputsTest, APointerThatIsNotFollowedOftenStrays) {
  const Function &F =
      define("define void @f(ptr %value, ptr %p) { store ptr %value, ptr %p\n"
             "ret void }");
  EXPECT_GE(seedsThatHit(
                F, 16,
                [](const Trial &Made) { return bitsOf(Made, 0).isNegative(); }),
            15U);
}

TEST_F(InputsTest, KeepsThePromisesOfParameters) {
  const Function &F =
      taking("i64 range(i64 -70, -60), float nofpclass(nan norm zero), "
             "ptr nonnull align 64, ptr noalias dereferenceable(300)");
  std::vector<Trial> Found = trials(F, 200);
  ASSERT_EQ(Found.size(), 200U);
  for (const Trial &Made : Found) {
    EXPECT_TRUE(bitsOf(Made, 0).sge(-70) && bitsOf(Made, 0).slt(-60));
    EXPECT_TRUE(floatOf(Made, 1).classify() & (fcInf | fcSubnormal));
    EXPECT_TRUE(!bitsOf(Made, 2).isZero() && bitsOf(Made, 2).urem(64) == 0);
    ASSERT_EQ(Made.Input.Buffers.size(), 2U);
    EXPECT_GE(Made.Input.Buffers[1].Bytes.size(), 300U);
  }
}

/// Most inputs to each of these are undefined, or need memory of some shape.
constexpr StringLiteral Demanding[] = {
    R"(define <4 x i64> @f(<4 x i64> %a, <4 x i64> %b, <4 x i64> %c, i32 %i) {
      %s = shl nsw <4 x i64> %a, %b
      %d = sdiv <4 x i64> %s, %c
      %r = insertelement <4 x i64> %d, i64 1, i32 %i
      ret <4 x i64> %r
    })",
    R"(define void @f(ptr %p, i64 %n) {
    entry:
      br label %loop
    loop:
      %i = phi i64 [0, %entry], [%next, %loop]
      %at = getelementptr inbounds i32, ptr %p, i64 %i
      %old = load i32, ptr %at
      %new = mul i32 %old, 3
      store i32 %new, ptr %at
      %next = add i64 %i, 1
      %done = icmp eq i64 %next, %n
      br i1 %done, label %exit, label %loop
    exit:
      ret void
    })",
    R"(%node = type { i35, ptr }
    @"a list" = external global %node
    define i35 @f({ i8, <2 x ptr addrspace(270)> } %s) {
      %link = load ptr, ptr getelementptr (%node, ptr @"a list", i32 0, i32 1)
      %node = load %node, ptr %link
      %v = extractvalue %node %node, 0
      %ps = extractvalue { i8, <2 x ptr addrspace(270)> } %s, 1
      %p = extractelement <2 x ptr addrspace(270)> %ps, i32 1
      store i35 %v, ptr addrspace(270) %p
      ret i35 %v
    })",
    R"(define <3 x i5> @f(ptr %p, ptr %q, fp128 %x) {
      %far = getelementptr i8, ptr %p, i64 -100000
      call void @llvm.memmove(ptr %q, ptr %far, i64 40, i1 false)
      %v = load <3 x i5>, ptr %p
      ret <3 x i5> %v
    })",
    R"(define i64 @f(ptr %p) {
      %odd = getelementptr i8, ptr %p, i64 3
      %v = load i64, ptr %odd, align 8
      ret i64 %v
    })",
    R"(define i8 @f(ptr %p) {
      %out = getelementptr inbounds i8, ptr %p, i64 900
      %back = getelementptr inbounds i8, ptr %out, i64 -899
      %v = load i8, ptr %back
      ret i8 %v
    })"};

TEST_F(InputsTest, TrialsAreDefinedDistinctRepeatableAndSurviveText) {
  for (StringRef Program : Demanding) {
    SCOPED_TRACE(Program.str());
    const Function &F = define(Program);
    std::vector<Trial> Few = trials(F, 8), Many = trials(F, 48);
    ASSERT_EQ(Many.size(), 48U);
    for (auto [Short, Long] : zip(Few, Many))
      EXPECT_EQ(formatInput(Short.Input, F), formatInput(Long.Input, F));

    StringSet<> Seen;
    for (const Trial &Made : Many) {
      std::string Text = formatInput(Made.Input, F);
      EXPECT_TRUE(Seen.insert(Text).second) << Text;
      CallInput Parsed = must(parseInput(Text, F));
      EXPECT_EQ(formatInput(Parsed, F), Text);

      RefOutcome Again = interpret(F, Parsed, Target.Semantics);
      ASSERT_EQ(Again.Reason, "") << Text;
      EXPECT_EQ(formatValue(Again.Result), formatValue(Made.Reference.Result));
      EXPECT_FALSE(!Again.Result.Lanes.empty() &&
                   all_of(Again.Result.Lanes,
                          [](const Lane &Each) { return Each.Poison; }));
      for (auto [Left, Right] :
           zip_equal(Again.Buffers, Made.Reference.Buffers))
        EXPECT_EQ(Left.Bytes, Right.Bytes);
    }
  }
}

TEST_F(InputsTest, RepairsLeaveTheHarmlessValuesWild) {
  const Function &F = define(R"(define i64 @f(i64 %x, i64 %by) {
    %r = ashr i64 %x, %by
    ret i64 %r
  })");
  EXPECT_GE(
      count_if(trials(F, 100),
               [](const Trial &Made) { return bitsOf(Made, 0).ugt(999); }),
      40);
}

TEST_F(InputsTest, BuffersAreTightAndGuarded) {
  const Function &F = define(R"(define void @f(ptr noalias %p, i16 %v) {
    %at = getelementptr i8, ptr %p, i64 100
    store i16 %v, ptr %at
    ret void
  })");
  for (const Trial &Made : trials(F, 16)) {
    const Buffer &Memory = Made.Input.Buffers.front();
    EXPECT_EQ(Memory.Address, bitsOf(Made, 0).getZExtValue() - 16);
    EXPECT_EQ(Memory.Bytes.size(), 16U + 102 + 16);
    EXPECT_FALSE(is_contained(Memory.Bytes, 0));
  }
}

TEST_F(InputsTest, PointersAliasUnlessTheyPromiseNotTo) {
  auto Program = [](StringRef Attribute, StringRef Metadata) {
    return formatv(R"(define i32 @f(ptr {0} %p, ptr %q) {{
      store i32 1, ptr %p
      %v = load i32, ptr %q{1}
      ret i32 %v
    }
    !0 = !{{})",
                   Attribute, Metadata)
        .str();
  };
  auto Shares = [](const Trial &Made) { return Made.Input.Buffers.size() < 2; };
  EXPECT_GE(seedsThatHit(define(Program("", "")), 32, Shares), 19U);
  EXPECT_EQ(seedsThatHit(define(Program("noalias", "")), 32, Shares), 0U);
  EXPECT_EQ(
      seedsThatHit(define(Program("", ", !invariant.load !0")), 32, Shares),
      0U);
}

TEST_F(InputsTest, IntToPtrZeroExtends) {
  const Function &F = taking("ptr");
  EXPECT_EQ(formatInput(must(parseInput("ptr inttoptr (i8 -1 to ptr)", F)), F),
            "ptr 0xff");
}

TEST_F(InputsTest, FewInputsMakeFewTrials) {
  EXPECT_EQ(trials(taking(""), 16).size(), 1U);
  EXPECT_EQ(trials(taking("i1, i1"), 16).size(), 4U);
  EXPECT_EQ(trials(define("define i8 @f(i8) { ret i8 poison }"), 16).size(),
            1U);
}

TEST_F(InputsTest, SaysWhyThereAreNoTrials) {
  auto ReasonFor = [&](StringRef Body) {
    TrialSet Found = findTrials(
        define("declare void @g()\ndefine void @f(i8 %x) {" + Body.str() + "}"),
        Target.Semantics, 16);
    EXPECT_TRUE(Found.empty());
    return Found.Reason;
  };
  EXPECT_THAT(ReasonFor("%q = udiv i8 %x, 0 ret void"),
              AllOf(HasSubstr("on every input"), HasSubstr("zero")));
  EXPECT_THAT(ReasonFor("call void @g() ret void"), HasSubstr("@g"));
  EXPECT_THAT(ReasonFor("br label %l l: br label %l"), HasSubstr("step"));
}

TEST_F(InputsTest, ReadsEachSpellingOfAValue) {
  const std::array<const char *, 3> Rows[] = {
      {"i96", "0xFFFFFFFFFFFFFFFFFFFFFFFF", "-1"},
      {"i8", "-128", "-128"},
      {"i1", "true", "true"},
      {"float", "0.1", "0x3FB99999A0000000"},
      {"float", "0x7FF4000000000000", "0x7FF4000000000000"},
      {"half", "-inf", "0xHFC00"},
      {"<2 x i8>", "splat (i8 3)", "<i8 3, i8 3>"},
      {"<2 x i8>", "<i8 poison,i8 undef>", "<i8 poison, i8 undef>"},
      {"<{ i8, [1 x ptr] }>", "zeroinitializer",
       "<{ i8 0, [1 x ptr] [ptr null] }>"}};
  for (auto [Ty, Typed, Shown] : Rows) {
    const Function &F = taking(Ty);
    EXPECT_EQ(formatInput(
                  must(parseInput(formatv("{0} {1}", Ty, Typed).str(), F)), F),
              formatv("{0} {1}", Ty, Shown).str());
  }
}

TEST_F(InputsTest, ReadsMemoryInTheTargetsByteOrder) {
  constexpr StringLiteral Program = R"(@g = external global i32
  define i32 @f(ptr %p) {
    %inner = load ptr, ptr %p
    %a = load i32, ptr %inner
    %b = load i32, ptr @g
    %r = add i32 %a, %b
    ret i32 %r
  })";
  const Function &Little = define(Program);
  EXPECT_EQ(run(Little, "ptr [ptr [i16 1, x00 * 2]]"), "i32 1");
  EXPECT_EQ(run(Little, "ptr [ptr [i32 5]]; @g = [x0001]"), "i32 261");
  Target.TripleName = "aarch64_be-linux-gnu";
  EXPECT_EQ(run(define(Program), "ptr [ptr [<2 x i16> <i16 1, i16 2>]]"),
            "i32 65538");
}

TEST_F(InputsTest, ErrorsSayWhichArgumentAndWhy) {
  const Function &F = taking("i8, <2 x float>, ptr");
  const std::string Two = "i8 1, <2 x float> undef, ";
  const std::pair<std::string, const char *> Rows[] = {
      {"", "argument 1: missing, since @f takes 3 arguments"},
      {"5", "argument 1: expected a type at '5'"},
      {"i16 5", "argument 1: expected i8, not i16"},
      {"i8 256", "argument 1: 256 does not fit in 8 bits"},
      {"i8 -129", "does not fit"},
      {"i8 1, <2 x float> <float 1>", "argument 2: expected 2 members"},
      {"i8 1, <2 x float> splat (float 0xH1)", "not how LLVM writes a float"},
      {Two + "ptr [x1]", "argument 3: expected two hexadecimal digits"},
      {Two + "ptr [i8 poison]", "cannot start out as poison"},
      {Two + "ptr [x00 * 99999999999]", "more memory than the limit"},
      {Two + "ptr [[9999999 x i8] undef]", "no input can have the type"},
      {Two + "ptr " + std::string(9999, '['), "nested deeper"},
      {Two + "ptr null, i8 1", "expected the end, since @f takes 3"},
      {Two + "ptr null; @g = []", "expected a global that the module declares"},
      {Two + "ptr null; 0x10 = [x00]", "is not within"},
      {Two + "ptr null; 0x8000000 = [i16 0]; 0x8000001 = [x00]", "overlaps"}};
  for (const auto &[Text, Why] : Rows)
    EXPECT_THAT(errorOf(parseInput(Text, F)), HasSubstr(Why)) << Text;
}

TEST_F(InputsTest, NoCutOfAnInputCrashesTheParser) {
  const Function &F = define(Demanding[2]);
  std::string Text = formatInput(trials(F, 1).front().Input, F);
  for (size_t Length = 0; Length < Text.size(); ++Length)
    if (Expected<CallInput> Input = parseInput(Text.substr(0, Length), F))
      EXPECT_EQ(Input->Arguments.size(), 1U);
    else
      EXPECT_NE(errorOf(std::move(Input)), "");
}

} // namespace
} // namespace iselfuzz
