// The functions of libm that the runner's helpers lack, since no backend calls
// them. Most are right to about ten digits.

int abs(int x) { return x < 0 ? -(unsigned)x : x; }
long labs(long x) { return x < 0 ? -(unsigned long)x : x; }
long long llabs(long long x) { return x < 0 ? -(unsigned long long)x : x; }

static int is_finite(double x) { return fabs(x) < __builtin_inf(); }

double hypot(double x, double y) { return sqrt(x * x + y * y); }
double fdim(double x, double y) { return x <= y ? 0 : x - y; }
double scalbn(double x, int power) { return ldexp(x, power); }

double remainder(double x, double y) {
  double rint(double);
  return x - rint(x / y) * y;
}

/// The bits of a NaN are not known, and so must not reach a helper.
#define UNARY(name, formula)                                                   \
  double name(double x) { return x != x ? x : formula; }                       \
  float name##f(float x) { return name(x); }

static double cube_root(double x) {
  if (x == 0 || !is_finite(x))
    return x;
  double near = copysign(pow(fabs(x), 1.0 / 3), x);
  return near - (near - x / (near * near)) / 3;
}

/// By its series, which has no term below zero.
static double error_function(double x) {
  if (fabs(x) > 6)
    return copysign(1, x);
  double sum = 0, term = x;
  for (int n = 3; sum + term != sum; n += 2) {
    sum += term;
    term *= 2 * x * x / n;
  }
  return 1.1283791670955126 * exp(-x * x) * sum;
}

/// By Stirling's series. Only for an x above zero.
static double log_gamma(double x) {
  if (!(x > 0) || !is_finite(x))
    return __builtin_inf();
  double product = 1;
  for (; x < 16; ++x)
    product *= x;
  double r = 1 / (x * x);
  return (x - 0.5) * log(x) - x + 0.9189385332046727 - log(product) +
         (1.0 / 12 - r * (1.0 / 360 - r / 1260)) / x;
}

UNARY(cbrt, cube_root(x))
UNARY(log1p, fabs(x) < 1e-5 ? x - x * x / 2 : log(1 + x))
UNARY(expm1, fabs(x) < 1e-5 ? x + x * x / 2 : exp(x) - 1)
UNARY(asinh, copysign(log(fabs(x) + sqrt(x * x + 1)), x))
UNARY(acosh, x < 1 ? __builtin_nan("") : log(x + sqrt(x * x - 1)))
UNARY(atanh, (log1p(x) - log1p(-x)) / 2)
UNARY(erf, error_function(x))
UNARY(erfc, 1 - error_function(x))
UNARY(lgamma, log_gamma(x))
UNARY(tgamma, exp(log_gamma(x)))

float hypotf(float x, float y) { return hypot(x, y); }
float fdimf(float x, float y) { return fdim(x, y); }
float remainderf(float x, float y) { return remainder(x, y); }

double frexp(double x, int *power) {
  *power = 0;
  if (x == 0 || !is_finite(x))
    return x;
  for (; fabs(x) >= 1; x /= 2)
    ++*power;
  for (; fabs(x) < 0.5; x *= 2)
    --*power;
  return x;
}
float frexpf(float x, int *power) { return frexp(x, power); }

double modf(double x, double *whole) {
  *whole = trunc(x);
  return copysign(is_finite(x) ? x - *whole : 0, x);
}
float modff(float x, float *whole) {
  double wide;
  x = modf(x, &wide);
  *whole = wide;
  return x;
}

// Complex numbers, with no care for infinities.
#define COMPLEX(Real, suffix, mode)                                            \
  Real cabs##suffix(_Complex Real z) { return hypot(__real z, __imag z); }     \
  Real carg##suffix(_Complex Real z) { return atan2(__imag z, __real z); }     \
  _Complex Real cexp##suffix(_Complex Real z) {                                \
    double radius = exp(__real z);                                             \
    return (_Complex Real){radius * cos(__imag z), radius * sin(__imag z)};    \
  }                                                                            \
  _Complex Real __mul##mode(Real a, Real b, Real c, Real d) {                  \
    return (_Complex Real){a * c - b * d, a * d + b * c};                      \
  }                                                                            \
  _Complex Real __div##mode(Real a, Real b, Real c, Real d) {                  \
    Real norm = c * c + d * d;                                                 \
    return (_Complex Real){(a * c + b * d) / norm, (b * c - a * d) / norm};    \
  }
COMPLEX(double, , dc3)
COMPLEX(float, f, sc3)
