// IEEE 754 arithmetic on the bits of any binary format up to 128 bits wide.
// Each operation is computed exactly and rounded once, to nearest even. A NaN
// result is the first NaN operand, quieted, or else the positive quiet NaN.

#pragma once

#include "Number.h"

namespace iselfuzz::runtime {

inline Bits convert(Format From, Format To, Bits A) {
  return pack(To, unpack(From, A));
}

inline Bits fromInteger(Format F, bool Negative, UInt128 Magnitude) {
  return pack(F, finite(Negative, Magnitude, 0));
}

inline Bits fromSigned(Format F, Int128 X) {
  return fromInteger(F, X < 0, X < 0 ? -static_cast<UInt128>(X) : X);
}

/// Rounds toward zero, and saturates by the sign, even that of a NaN.
inline UInt128 toInteger(Format F, Bits A, int Width, bool Signed) {
  Number X = unpack(F, A);
  if (X.is(Kind::Zero) || (X.is(Kind::Finite) && X.integerBits() <= 0) ||
      (X.Negative && !Signed))
    return 0;
  UInt128 Largest = lowBits(Width - Signed);
  if (!X.is(Kind::Finite) || X.integerBits() > Width - Signed)
    return X.Negative ? ~Largest : Largest;
  UInt128 Magnitude = X.Significand >> -X.Exponent;
  return X.Negative ? -Magnitude : Magnitude;
}

/// -1, 0 or 1, or else \p Unordered.
inline int compare(Format F, Bits A, Bits B, int Unordered) {
  if (F.isNaN(A) || F.isNaN(B))
    return Unordered;
  auto Rank = [&](Bits X) {
    auto Magnitude = static_cast<Int128>(F.magnitude(X));
    return F.isNegative(X) ? -Magnitude : Magnitude;
  };
  return (Rank(A) > Rank(B)) - (Rank(A) < Rank(B));
}

inline Bits multiply(Format F, Bits A, Bits B) {
  return pack(F, narrow(product(unpack(F, A), unpack(F, B))));
}

inline Bits add(Format F, Bits A, Bits B) {
  return pack(F, narrow(sum({unpack(F, A)}, {unpack(F, B)})));
}

inline Bits subtract(Format F, Bits A, Bits B) {
  return add(F, A, F.isNaN(B) ? B : B ^ F.signBit());
}

inline Bits multiplyAdd(Format F, Bits A, Bits B, Bits C) {
  return pack(F,
              narrow(sum(product(unpack(F, A), unpack(F, B)), {unpack(F, C)})));
}

inline Bits divide(Format F, Bits A, Bits B) {
  Number X = unpack(F, A), Y = unpack(F, B);
  bool Negative = X.Negative != Y.Negative;
  if (X.is(Kind::NaN) || Y.is(Kind::NaN))
    return pack(F, X.is(Kind::NaN) ? X : Y);
  if (X.What == Y.What && !X.is(Kind::Finite))
    return pack(F, Invalid);
  if (X.is(Kind::Infinite) || Y.is(Kind::Zero))
    return pack(F, {Kind::Infinite, Negative});
  if (X.is(Kind::Zero) || Y.is(Kind::Infinite))
    return pack(F, {Kind::Zero, Negative});

  UInt128 Rest = X.Significand >> 1, Divisor = Y.Significand >> 1, Quotient = 0;
  int Steps = F.FractionBits + 3;
  for (int Step = 0; Step < Steps; ++Step) {
    bool Fits = Rest >= Divisor;
    Rest = (Fits ? Rest - Divisor : Rest) << 1;
    Quotient = Quotient << 1 | Fits;
  }
  return pack(F, finite(Negative, Quotient << 1 | (Rest != 0),
                        X.Exponent - Y.Exponent - Steps));
}

/// By repeated squaring, so with many roundings.
inline Bits integerPower(Format F, Bits A, int Power) {
  Bits One = fromSigned(F, 1), Result = One;
  for (int Left = Power; Left; Left /= 2, A = multiply(F, A, A))
    if (Left % 2)
      Result = multiply(F, Result, A);
  return Power < 0 ? divide(F, One, Result) : Result;
}

/// C's fmod.
inline Bits modulo(Format F, Bits A, Bits B) {
  Number X = unpack(F, A), Y = unpack(F, B);
  if (X.is(Kind::NaN) || Y.is(Kind::NaN))
    return pack(F, X.is(Kind::NaN) ? X : Y);
  if (X.is(Kind::Infinite) || Y.is(Kind::Zero))
    return pack(F, Invalid);
  if (F.magnitude(A) < F.magnitude(B))
    return A;

  UInt128 Rest = X.Significand >> 1, Divisor = Y.Significand >> 1;
  for (int Left = X.Exponent - Y.Exponent; Left >= 0; --Left)
    Rest = (Rest >= Divisor ? Rest - Divisor : Rest) << 1;
  return pack(F, finite(X.Negative, Rest, Y.Exponent));
}

inline Bits squareRoot(Format F, Bits A) {
  Number X = unpack(F, A);
  if (X.Negative && !X.is(Kind::Zero) && !X.is(Kind::NaN))
    return pack(F, Invalid);
  if (!X.is(Kind::Finite))
    return pack(F, X);

  int Odd = X.Exponent & 1, Steps = F.FractionBits + 2;
  UInt128 Digits = X.Significand >> Odd, Rest = 0, Root = 0;
  for (int Step = 0; Step < Steps; ++Step, Digits <<= 2) {
    Rest = Rest << 2 | Digits >> 126;
    UInt128 Trial = Root << 2 | 1;
    bool Fits = Rest >= Trial;
    Rest -= Fits ? Trial : 0;
    Root = Root << 1 | Fits;
  }
  return pack(F, finite(false, Root << 1 | (Rest != 0),
                        (X.Exponent + Odd) / 2 + 63 - Steps));
}

inline Bits roundToIntegral(Format F, Bits A, Rounding Mode) {
  Number X = unpack(F, A);
  if (X.is(Kind::Finite) && X.Exponent < 0)
    X = finite(X.Negative, dropBits(X, -X.Exponent, Mode), 0);
  return pack(F, X);
}

/// C's ldexp.
inline Bits scale(Format F, Bits A, int Power) {
  constexpr int Limit = 1 << 20;
  Number X = unpack(F, A);
  X.Exponent += Power > Limit ? Limit : Power < -Limit ? -Limit : Power;
  return pack(F, X);
}

/// C's frexp.
inline Bits splitExponent(Format F, Bits A, int &Power) {
  Number X = unpack(F, A);
  Power = X.is(Kind::Finite) ? X.integerBits() : 0;
  return scale(F, A, -Power);
}

inline Bits copySign(Format F, Bits A, Bits Sign) {
  return F.magnitude(A) | (Sign & F.signBit());
}

/// What C's modf returns.
inline Bits fractionalPart(Format F, Bits A) {
  if (F.magnitude(A) == F.infinity())
    return copySign(F, 0, A);
  return copySign(
      F, subtract(F, A, roundToIntegral(F, A, Rounding::TowardZero)), A);
}

/// Which NaNs lose to a number in a minimum or a maximum.
enum class IgnoredNaNs { None, Quiet, All };

/// The greater operand or the lesser, where -0 is less than +0.
inline Bits extreme(Format F, Bits A, Bits B, bool Greater, IgnoredNaNs Rule) {
  if (F.isNaN(A) || F.isNaN(B)) {
    Bits NaN = F.isNaN(A) ? A : B, Other = F.isNaN(A) ? B : A;
    bool Loses = Rule == IgnoredNaNs::All ||
                 (Rule == IgnoredNaNs::Quiet && (NaN & F.quietBit()));
    return Loses && !F.isNaN(Other) ? Other : NaN | F.quietBit();
  }
  int Order = compare(F, A, B, 0);
  bool FirstIsGreater = Order ? Order > 0 : F.isNegative(B);
  return FirstIsGreater == Greater ? A : B;
}

} // namespace iselfuzz::runtime
