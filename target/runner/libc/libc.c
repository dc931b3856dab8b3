// The C library of a hosted case. Clang turns it into IR for the target, which
// the reference interprets and the case is linked with. So its results need
// only be steady. oracles/interp/Hosted.h has the names that both rely on.

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

/// A function whose meaning the reference has built in. No call of it may be
/// optimised for the body that it has here.
#define PRIMITIVE __attribute__((weak, noinline))

#define ALIAS(name, of) __typeof(of) name __attribute__((weak, alias(#of)))

// The runner's helpers.
void *memcpy(void *, const void *, size_t);
void *memset(void *, int, size_t);
int memcmp(const void *, const void *, size_t);
size_t strlen(const char *);
size_t strnlen(const char *, size_t);
double sqrt(double), fabs(double), copysign(double, double), exp(double),
    log(double), pow(double, double), ldexp(double, int), sin(double), cos(double), atan2(double, double), trunc(double);

#include "process.h"

#include "heap.h"

#include "characters.h"

#include "input.h"
#include "mathematics.h"
#include "output.h"
#include "sorting.h"
#include "text.h"
