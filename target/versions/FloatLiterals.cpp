#include "target/versions/FloatLiterals.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/ScopedPrinter.h"

namespace iselfuzz {

static constexpr RoundingMode Nearest = RoundingMode::NearestTiesToEven;

const fltSemantics *floatFormatNamed(StringRef Name) {
  return StringSwitch<const fltSemantics *>(Name)
      .Case("half", &APFloat::IEEEhalf())
      .Case("bfloat", &APFloat::BFloat())
      .Case("float", &APFloat::IEEEsingle())
      .Case("double", &APFloat::IEEEdouble())
      .Case("x86_fp80", &APFloat::x87DoubleExtended())
      .Case("fp128", &APFloat::IEEEquad())
      .Case("ppc_fp128", &APFloat::PPCDoubleDouble())
      .Default(nullptr);
}

/// The older parsers take a decimal for a double, and narrow it only if that
/// is exact.
static bool isOlderDecimal(StringRef Literal, const fltSemantics &Format) {
  APFloat Number(APFloat::IEEEdouble());
  bool LosesInfo = false;
  if (Literal.contains('x') || APFloat::getSizeInBits(Format) > 64 ||
      errorToBool(Number.convertFromString(Literal, Nearest).takeError()))
    return false;
  Number.convert(Format, Nearest, &LosesInfo);
  return !LosesInfo;
}

static std::optional<APFloat> readLiteral(StringRef Text,
                                          const fltSemantics &Format) {
  APInt Bits;
  if (Text.consume_front("f0x")) {
    unsigned Width = APFloat::getSizeInBits(Format);
    if (Text.size() * 4 != Width || Text.getAsInteger(16, Bits))
      return std::nullopt;
    return APFloat(Format, Bits.zextOrTrunc(Width));
  }
  bool IsNegative = Text.starts_with("-");
  StringRef Name = IsNegative || Text.starts_with("+") ? Text.drop_front() : "";
  if (Name == "inf")
    return APFloat::getInf(Format, IsNegative);
  if (Name == "qnan")
    return APFloat::getQNaN(Format, IsNegative);
  if (auto [Kind, Payload] = Name.split("(0x");
      Payload.consume_back(")") && !Payload.getAsInteger(16, Bits))
    return (Kind == "snan" ? APFloat::getSNaN
                           : APFloat::getQNaN)(Format, IsNegative, &Bits);

  StringRef Digits = Text.ltrim("+-");
  APFloat Number(Format);
  if (!Digits.contains('.') || !isDigit(Digits.front()) ||
      isOlderDecimal(Text, Format) ||
      errorToBool(Number.convertFromString(Text, Nearest).takeError()))
    return std::nullopt;
  return Number;
}

/// A float is written as the double of its value. Converting would quiet a NaN.
static uint64_t widened(const APFloat &Single) {
  uint64_t Bits = Single.bitcastToAPInt().getZExtValue();
  if (Single.isNaN())
    return Bits >> 31 << 63 | 0x7FFULL << 52 | (Bits & 0x7FFFFF) << 29;
  return bit_cast<uint64_t>(Single.convertToDouble());
}

static std::string hexadecimal(const APFloat &Number) {
  auto Word = [Bits = Number.bitcastToAPInt()](unsigned Index,
                                               unsigned Digits = 16) {
    // Not utohexstr: LLVM 19 and 20 give zero a digit too many.
    return to_string(
        format_hex_no_prefix(Bits.getRawData()[Index], Digits, /*Upper=*/true));
  };
  // clang-format off
  switch (APFloat::SemanticsToEnum(Number.getSemantics())) {
  case APFloat::S_IEEEhalf: return "0xH" + Word(0, 4);
  case APFloat::S_BFloat: return "0xR" + Word(0, 4);
  case APFloat::S_IEEEsingle: return "0x" + utohexstr(widened(Number));
  case APFloat::S_x87DoubleExtended: return "0xK" + Word(1, 4) + Word(0);
  case APFloat::S_IEEEquad: return "0xL" + Word(0) + Word(1);
  case APFloat::S_PPCDoubleDouble: return "0xM" + Word(0) + Word(1);
  default: return "0x" + Word(0, 0);
  }
  // clang-format on
}

std::string floatLiteral(const APFloat &Number) {
  const fltSemantics *Format = &Number.getSemantics();
  if (Number.isFinite() &&
      (Format == &APFloat::IEEEsingle() || Format == &APFloat::IEEEdouble())) {
    SmallString<32> Decimal;
    Number.toString(Decimal, /*FormatPrecision=*/6, /*FormatMaxPadding=*/0,
                    /*TruncateZero=*/false);
    if (APFloat(APFloat::IEEEdouble(), Decimal).convertToDouble() ==
        Number.convertToDouble())
      return std::string(Decimal);
  }
  return hexadecimal(Number);
}

std::optional<std::string> olderFloatLiteral(StringRef Literal,
                                             const fltSemantics &Format) {
  std::optional<APFloat> Number = readLiteral(Literal, Format);
  return Number ? std::optional(hexadecimal(*Number)) : std::nullopt;
}

} // namespace iselfuzz
