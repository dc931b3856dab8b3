#include "target/versions/Spelling.h"
#include "support/Random.h"
#include "target/ir/IRText.h"
#include "target/ops/Operation.h"
#include "target/versions/FloatLiterals.h"
#include "tests/unit/TestSupport.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

namespace iselfuzz {
namespace {

std::string irFor(unsigned Version, StringRef Text) {
  return respell(CaseKind::IR, Text, Version);
}

std::string instructionsFor(unsigned Version, StringRef Lines) {
  StringRef Head = "body: |\n";
  return respell(CaseKind::MIR, (Head + Lines).str(), Version)
      .substr(Head.size());
}

/// The bits that the linked parser gives \p Literal, as LLVM 19 would get it.
APInt parsedBits(StringRef Type, StringRef Literal) {
  LLVMContext Context;
  auto M =
      must(parseIR(irFor(19, ("@g = global " + Type + " " + Literal).str()),
                   "literal", Context));
  return cast<ConstantFP>(M->getNamedGlobal("g")->getInitializer())
      ->getValue()
      .bitcastToAPInt();
}

TEST(Spelling, KeepsEveryBitOfALiteral) {
  Random Rng(14);
  for (StringRef Type :
       {"half", "bfloat", "float", "double", "x86_fp80", "fp128", "ppc_fp128"})
    for (unsigned Round = 0; Round < 200; ++Round) {
      const fltSemantics &Format = *floatFormatNamed(Type);
      unsigned Width = APFloat::getSizeInBits(Format);
      APInt Bits = Rng.bits(Width);
      // NaNs, and short fractions that have a decimal.
      if (Round % 4 == 0 && Width <= 64)
        Bits.setHighBits(Width / 3 + 4);
      if (Round % 4 == 1)
        Bits.clearLowBits(Width * 3 / 4);
      APFloat Number(Format, Bits);
      Bits = Number.bitcastToAPInt();
      std::string Digits = toString(Bits, 16, /*Signed=*/false);
      Digits.insert(0, Width / 4 - Digits.size(), '0');
      EXPECT_EQ(parsedBits(Type, "f0x" + Digits), Bits) << Type.str() << Digits;
      EXPECT_EQ(parsedBits(Type, floatLiteral(Number)), Bits)
          << Type.str() << Digits;
    }
}

TEST(Spelling, ReadsEachFormOfLiteral) {
  EXPECT_EQ(parsedBits("float", "1.000000e-01"), 0x3DCCCCCDU);
  EXPECT_EQ(parsedBits("half", "-inf"), 0xFC00U);
  EXPECT_EQ(parsedBits("float", "+qnan"), 0x7FC00000U);
  EXPECT_EQ(parsedBits("float", "-nan(0x5)"), 0xFFC00005U);
  EXPECT_EQ(parsedBits("float", "+snan(0x1)"), 0x7F800001U);
  EXPECT_EQ(parsedBits("double", "0x1.8p1"), 0x4008000000000000U);
  EXPECT_EQ(parsedBits("x86_fp80", "1.0"),
            APInt(80, "3FFF8000000000000000", 16));
  EXPECT_EQ(
      irFor(22,
            "%r = fcmp olt <2 x half> %x.1, splat (half +inf) ; float +inf"),
      "%r = fcmp olt <2 x half> %x.1, splat (half 0xH7C00) ; float +inf");
  EXPECT_EQ(irFor(22, "%r = phi float [ 1.5, %a ], [ f0x00000001, %0 ]"),
            "%r = phi float [ 1.5, %a ], [ 0x36A0000000000000, %0 ]");
}

TEST(Spelling, NoVersionReadsNamedFloatsInMIR) {
  EXPECT_EQ(instructionsFor(23, "  %0:_(f32) = G_FCONSTANT float +inf\n"),
            "  %0:_(f32) = G_FCONSTANT float 0x7FF0000000000000\n");
}

TEST(Spelling, DropsOnlyWhatAVersionLacks) {
  EXPECT_EQ(
      irFor(18,
            "ptr captures(ret: address) nofpclass(nan) range(i8 0, 5) %range"),
      "ptr nofpclass(nan) %range");
  EXPECT_EQ(irFor(19, "range: %x = sitofp nsz i8 %fast to float\nfadd nsz"),
            "range: %x = sitofp i8 %fast to float\nfadd nsz");
  EXPECT_EQ(irFor(19, "attributes #0 = { memory(read, target_mem: none) }"),
            R"(attributes #0 = { "memory" })");
  EXPECT_EQ(irFor(19, R"(memory(read) c"noipa" @noipa)"),
            R"(memory(read) c"noipa" @noipa)");
  EXPECT_EQ(
      irFor(22, "denormal_fpenv(dynamic, float: preservesign|ieee)"),
      R"( "denormal-fp-math"="dynamic" "denormal-fp-math-f32"="preserve-sign,ieee")");
}

TEST(Spelling, GivesMIRTheTypesAndOpcodesOfAVersion) {
  StringRef Newer = "  %0:_(i32) = G_CONSTANT i32 1\n"
                    "  %1:_(f32) = G_BITCAST %0\n"
                    "  %2:_(<2 x f16>) = G_BITCAST %1(f32)\n"
                    "  %3:_(i32) = G_CTLZ_ZERO_POISON %0(i32)\n"
                    "  G_STORE %2(<2 x f16>), %p(p0) :: (store (<2 x f16>))\n";
  EXPECT_EQ(instructionsFor(23, Newer), Newer);
  EXPECT_EQ(instructionsFor(22, Newer),
            "  %0:_(s32) = G_CONSTANT i32 1\n"
            "  %1:_(s32) = COPY %0\n"
            "  %2:_(<2 x s16>) = G_BITCAST %1(s32)\n"
            "  %3:_(s32) = G_CTLZ_ZERO_UNDEF %0(s32)\n"
            "  G_STORE %2(<2 x s16>), %p(p0) :: (store (<2 x s16>))\n");
  EXPECT_EQ(instructionsFor(23, " %1:_(s8) = G_CTTZ_ZERO_UNDEF %0"),
            " %1:_(s8) = G_CTTZ_ZERO_POISON %0");
  // Without its kind it would be taken for a half.
  EXPECT_EQ(instructionsFor(22, " %1:_(bf16) = G_FNEG %0"),
            " %1:_(bf16) = G_FNEG %0");
  EXPECT_EQ(&operationNamed("G_CTTZ_ZERO_UNDEF"),
            &operationNamed("G_CTTZ_ZERO_POISON"));
}

TEST(Spelling, KeepsTheLinesOfAnyText) {
  Random Rng(23);
  for (unsigned Round = 0; Round < 2000; ++Round) {
    std::string Text;
    while (Rng.chance(0.95))
      Text += Rng.pick({"\n", " ", "\"", ";", "(", ")", "float ", "+nan(0x",
                        "f0x", "-", ".", "1", "range", "i8", "body:", "--- |",
                        "G_BITCAST", "%0", "denormal_fpenv"});
    for (CaseKind Kind : {CaseKind::IR, CaseKind::MIR})
      EXPECT_EQ(count(respell(Kind, Text, 16), '\n'), count(Text, '\n'))
          << Text;
  }
}

} // namespace
} // namespace iselfuzz
