// Floating-point formats, and numbers taken out of them to be computed with.

#pragma once

#include "Helper.h"

namespace iselfuzz::runtime {

/// An encoded number, in the low bits.
using Bits = UInt128;

/// \p Count is from 1 to 128.
constexpr UInt128 lowBits(int Count) { return ~UInt128(0) >> (128 - Count); }

struct Format {
  int ExponentBits, FractionBits;

  int bias() const { return (1 << (ExponentBits - 1)) - 1; }
  /// The power of two that the smallest denormal is.
  int leastExponent() const { return 1 - bias() - FractionBits; }
  Bits signBit() const { return Bits(1) << (ExponentBits + FractionBits); }
  Bits quietBit() const { return Bits(1) << (FractionBits - 1); }
  Bits infinity() const { return lowBits(ExponentBits) << FractionBits; }

  Bits magnitude(Bits A) const { return A & (signBit() - 1); }
  bool isNegative(Bits A) const { return A & signBit(); }
  bool isNaN(Bits A) const { return magnitude(A) > infinity(); }
};

inline constexpr Format HalfFormat{5, 10}, BFloatFormat{8, 7},
    SingleFormat{8, 23}, DoubleFormat{11, 52}, QuadFormat{15, 112};

enum class Kind { Zero, Finite, Infinite, NaN };

/// If finite, Significand * 2^Exponent, with the significand's top bit set. Its
/// lowest bit may stand for lost ones. A NaN's fraction is at the top too.
struct Number {
  Kind What;
  bool Negative = false;
  int Exponent = 0;
  UInt128 Significand = 0;

  bool is(Kind Other) const { return What == Other; }
  /// How many bits lie before the binary point.
  int integerBits() const { return Exponent + 128; }
};

inline constexpr Number Invalid{Kind::NaN};

inline int leadingZeros(UInt128 X) { return __builtin_clzg(X, 128); }

/// Magnitude * 2^Exponent, which may be zero.
inline Number finite(bool Negative, UInt128 Magnitude, int Exponent) {
  if (Magnitude == 0)
    return {Kind::Zero, Negative};
  int Shift = leadingZeros(Magnitude);
  return {Kind::Finite, Negative, Exponent - Shift, Magnitude << Shift};
}

inline Number unpack(Format F, Bits A) {
  bool Negative = F.isNegative(A);
  Bits Fraction = A & lowBits(F.FractionBits);
  if (F.magnitude(A) >= F.infinity())
    return {Fraction ? Kind::NaN : Kind::Infinite, Negative, 0,
            Fraction << (128 - F.FractionBits)};
  int Field = static_cast<int>(F.magnitude(A) >> F.FractionBits);
  if (Field == 0)
    return finite(Negative, Fraction, F.leastExponent());
  return finite(Negative, Fraction | Bits(1) << F.FractionBits,
                F.leastExponent() + Field - 1);
}

enum class Rounding { NearestEven, NearestAway, TowardZero, Down, Up };

/// The significand of \p X, rounded so as to lose its low \p Count > 0 bits.
inline UInt128 dropBits(const Number &X, int Count, Rounding Mode) {
  constexpr UInt128 Half = UInt128(1) << 127;
  UInt128 Kept = Count < 128 ? X.Significand >> Count : 0;
  UInt128 Lost = Count <= 128 ? X.Significand << (128 - Count) : 1;
  switch (Mode) {
  case Rounding::NearestEven:
    return Kept + (Lost > Half || (Lost == Half && (Kept & 1)));
  case Rounding::NearestAway:
    return Kept + (Lost >= Half);
  case Rounding::TowardZero:
    return Kept;
  case Rounding::Down:
  case Rounding::Up:
    return Kept + (Lost && X.Negative == (Mode == Rounding::Down));
  }
  __builtin_unreachable();
}

/// Rounds to nearest even, and quiets a NaN.
inline Bits pack(Format F, const Number &X) {
  Bits Sign = X.Negative ? F.signBit() : 0;
  if (X.is(Kind::Zero))
    return Sign;
  if (X.is(Kind::NaN))
    return Sign | F.infinity() | F.quietBit() |
           X.Significand >> (128 - F.FractionBits);
  if (X.is(Kind::Infinite) || X.integerBits() > F.bias() + 1)
    return Sign | F.infinity();
  int LastPlace = X.integerBits() - F.FractionBits - 1;
  if (LastPlace < F.leastExponent())
    LastPlace = F.leastExponent();
  // The leading bit, and any carry out of rounding, add to the exponent field.
  Bits Field = LastPlace - F.leastExponent();
  return Sign | ((Field << F.FractionBits) +
                 dropBits(X, LastPlace - X.Exponent, Rounding::NearestEven));
}

/// A number with 128 more bits after its significand: room for any product.
struct WideNumber : Number {
  UInt128 Tail = 0;

  /// Keeps the value. The lowest bit stands for any that are lost.
  void shiftRight(int Count) {
    Exponent += Count;
    for (int Left = Count < 256 ? Count : 256; Left > 0; Left -= 127) {
      int Step = Left < 127 ? Left : 127;
      bool Lost = Tail << (128 - Step);
      Tail = Significand << (128 - Step) | Tail >> Step | Lost;
      Significand >>= Step;
    }
  }

  /// Sets the top bit, of a value that is not zero.
  void normalize() {
    if (Significand == 0)
      *this = {{What, Negative, Exponent - 128, Tail}};
    if (int Shift = leadingZeros(Significand)) {
      Significand = Significand << Shift | Tail >> (128 - Shift);
      Tail <<= Shift;
      Exponent -= Shift;
    }
  }
};

inline Number narrow(const WideNumber &X) {
  return {X.What, X.Negative, X.Exponent, X.Significand | (X.Tail != 0)};
}

inline WideNumber product(const Number &X, const Number &Y) {
  bool Negative = X.Negative != Y.Negative;
  bool HasZero = X.is(Kind::Zero) || Y.is(Kind::Zero);
  if (X.is(Kind::NaN) || Y.is(Kind::NaN))
    return {X.is(Kind::NaN) ? X : Y};
  if (X.is(Kind::Infinite) || Y.is(Kind::Infinite))
    return {HasZero ? Invalid : Number{Kind::Infinite, Negative}};
  if (HasZero)
    return {{Kind::Zero, Negative}};

  UInt128 XHigh = X.Significand >> 64, XLow = X.Significand & lowBits(64);
  UInt128 YHigh = Y.Significand >> 64, YLow = Y.Significand & lowBits(64);
  UInt128 Low = XLow * YLow, Middle = XHigh * YLow + (Low >> 64);
  UInt128 Crossed = XLow * YHigh + (Middle & lowBits(64));
  WideNumber Product{{Kind::Finite, Negative, X.Exponent + Y.Exponent + 128,
                      XHigh * YHigh + (Middle >> 64) + (Crossed >> 64)},
                     Crossed << 64 | (Low & lowBits(64))};
  Product.normalize();
  return Product;
}

inline bool hasLessMagnitude(const WideNumber &X, const WideNumber &Y) {
  if (X.Exponent != Y.Exponent)
    return X.Exponent < Y.Exponent;
  return X.Significand != Y.Significand ? X.Significand < Y.Significand
                                        : X.Tail < Y.Tail;
}

inline WideNumber finiteSum(WideNumber Large, WideNumber Small) {
  // One spare bit takes the carry.
  Large.shiftRight(1);
  Small.shiftRight(Large.Exponent - Small.Exponent);
  if (Large.Negative == Small.Negative) {
    Large.Tail += Small.Tail;
    Large.Significand += Small.Significand + (Large.Tail < Small.Tail);
  } else {
    Large.Significand -= Small.Significand + (Large.Tail < Small.Tail);
    Large.Tail -= Small.Tail;
  }
  if (Large.Significand == 0 && Large.Tail == 0)
    return {{Kind::Zero}};
  Large.normalize();
  return Large;
}

inline WideNumber sum(const WideNumber &X, const WideNumber &Y) {
  // Kinds are in the order in which they prevail.
  if (X.What != Y.What)
    return X.What > Y.What ? X : Y;
  if (X.is(Kind::Finite))
    return hasLessMagnitude(X, Y) ? finiteSum(Y, X) : finiteSum(X, Y);
  if (X.is(Kind::NaN) || X.Negative == Y.Negative)
    return X;
  return {X.is(Kind::Zero) ? Number{Kind::Zero} : Invalid};
}

} // namespace iselfuzz::runtime
