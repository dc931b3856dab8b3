// Takes the place of Csmith's own header, which needs a C library. With it, a
// program's main() is a function f() that prints nothing and returns the
// checksum.

#include <float.h>
#include <limits.h>
#include <stdint.h>

// What Csmith's safe_math.h expects of the file that includes it.
#define STATIC static
#define FUNC_NAME(name) (safe_##name)
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#define fabs __builtin_fabs
#define fabsf __builtin_fabsf
#define ldexp __builtin_ldexp
#define ldexpf __builtin_ldexpf
#include <safe_math.h>

static uint64_t checksum;

// Not Csmith's CRC, which would be most of the steps of a run and, once it is
// inlined, most of the code. No change to one variable leaves this one alone.
__attribute__((noinline)) static void add_to_checksum(uint64_t value) {
  checksum = __builtin_rotateleft64(checksum ^ value, 23) * 0x9e3779b97f4a7c15;
}

#define main f
#define printf(...)
#define platform_main_begin()
#define crc32_gentab()
#define transparent_crc(value, name, verbose) add_to_checksum(value)
#define platform_main_end(crc, verbose) return checksum ^ checksum >> 32

// The optimizer folds much of a program whose globals nothing else can see.
#ifdef EXPORT_ALL
#define static
#endif
