// The functions of libm that no standard makes exact. The reference takes its
// results from these too, so they need only be steady. They are computed in
// double, and most are right to about twelve digits.

#include "Modes.h"

namespace iselfuzz::runtime {

constexpr double Pi = 3.141592653589793, Ln2 = 0.6931471805599453,
                 Ln10 = 2.302585092994046;

static Bits bitsOf(double X) { return mode::df::in(X); }

static double root(double X) {
  return mode::df::out(squareRoot(DoubleFormat, bitsOf(X)));
}

static double remainderOf(double X, double Y) {
  return mode::df::out(modulo(DoubleFormat, bitsOf(X), bitsOf(Y)));
}

static double exponential(double X) {
  if (!(X > -800 && X < 800))
    return X < 0 ? 0 : X * __builtin_inf();
  int Power = static_cast<int>(X / Ln2);
  double Rest = X - Power * Ln2, Sum = 1;
  for (int N = 18; N > 0; --N)
    Sum = 1 + Sum * Rest / N;
  return mode::df::out(scale(DoubleFormat, bitsOf(Sum), Power));
}

/// X + Sign * X^3 / 3 + X^5 / 5 and so on, for a small X.
static double oddSeries(double X, double Sign) {
  double Sum = 0;
  for (int N = 31; N > 0; N -= 2)
    Sum = 1.0 / N + Sign * X * X * Sum;
  return X * Sum;
}

static double logarithm(double X) {
  if (!(X > 0) || X == __builtin_inf())
    return X == 0 ? -__builtin_inf() : root(X);
  int Power = 0;
  double Digits =
      2 * mode::df::out(splitExponent(DoubleFormat, bitsOf(X), Power));
  return (Power - 1) * Ln2 + 2 * oddSeries((Digits - 1) / (Digits + 1), 1);
}

/// The series of the sine if \p IsOdd, and else of the cosine.
static double wave(double X, bool IsOdd) {
  X = remainderOf(X, 2 * Pi);
  double Sum = 1;
  for (int N = 40 + IsOdd; N > 1; N -= 2)
    Sum = 1 - Sum * X * X / (N * (N - 1));
  return IsOdd ? X * Sum : Sum;
}

static double arcTangent(double X) {
  if (X > 1 || X < -1)
    return (X > 0 ? Pi : -Pi) / 2 - arcTangent(1 / X);
  return 2 * oddSeries(X / (1 + root(1 + X * X)), -1);
}

static double angle(double Y, double X) {
  double Principal = arcTangent(Y == 0 ? Y : Y / X);
  return X < 0 ? Principal + (Y < 0 ? -Pi : Pi) : Principal;
}

/// Programs count on (int)pow(10, 2) and (int)log2(8) being exact.
static double snapped(double X) {
  double Whole = mode::df::out(
      roundToIntegral(DoubleFormat, bitsOf(X), Rounding::NearestEven));
  return __builtin_fabs(X - Whole) < __builtin_fabs(X) * 1e-14 ? Whole : X;
}

static double power(double X, double Y) {
  if (X == 1 || Y == 0)
    return 1;
  if (X < 0 && remainderOf(Y, 1) == 0)
    return remainderOf(Y, 2) == 0 ? power(-X, Y) : -power(-X, Y);
  return snapped(exponential(Y * logarithm(X)));
}

#define WIDEN(M, A)                                                            \
  mode::df::out(convert(mode::M::F, DoubleFormat, mode::M::in(A)))
#define NARROW(M, X) mode::M::out(convert(DoubleFormat, mode::M::F, bitsOf(X)))
#define UNARY(Name, M, Formula)                                                \
  HELPER OUT(M) Name(IN(M) A) {                                                \
    double X = WIDEN(M, A);                                                    \
    return NARROW(M, Formula);                                                 \
  }
#define BINARY(Name, M, Function)                                              \
  HELPER OUT(M) Name(IN(M) A, IN(M) B) {                                       \
    return NARROW(M, Function(WIDEN(M, A), WIDEN(M, B)));                      \
  }

#define LIBM(M, Suffix)                                                        \
  UNARY(exp##Suffix, M, exponential(X))                                        \
  UNARY(exp2##Suffix, M, snapped(exponential(X *Ln2)))                         \
  UNARY(exp10##Suffix, M, snapped(exponential(X *Ln10)))                       \
  UNARY(log##Suffix, M, logarithm(X))                                          \
  UNARY(log2##Suffix, M, snapped(logarithm(X) / Ln2))                          \
  UNARY(log10##Suffix, M, snapped(logarithm(X) / Ln10))                        \
  UNARY(sin##Suffix, M, wave(X, true))                                         \
  UNARY(cos##Suffix, M, wave(X, false))                                        \
  UNARY(tan##Suffix, M, wave(X, true) / wave(X, false))                        \
  UNARY(asin##Suffix, M, angle(X, root(1 - X * X)))                            \
  UNARY(acos##Suffix, M, angle(root(1 - X * X), X))                            \
  UNARY(atan##Suffix, M, arcTangent(X))                                        \
  UNARY(sinh##Suffix, M, (exponential(X) - exponential(-X)) / 2)               \
  UNARY(cosh##Suffix, M, (exponential(X) + exponential(-X)) / 2)               \
  UNARY(tanh##Suffix, M, 1 - 2 / (exponential(2 * X) + 1))                     \
  BINARY(atan2##Suffix, M, angle)                                              \
  BINARY(pow##Suffix, M, power)                                                \
  HELPER void sincos##Suffix(IN(M) A, OUT(M) * Sine, OUT(M) * Cosine) {        \
    *Sine = sin##Suffix(A);                                                    \
    *Cosine = cos##Suffix(A);                                                  \
  }

// NOLINTBEGIN(readability-identifier-naming): the names are C's.
FOR_EACH_LIBM_TYPE(LIBM)
// NOLINTEND(readability-identifier-naming)

} // namespace iselfuzz::runtime
