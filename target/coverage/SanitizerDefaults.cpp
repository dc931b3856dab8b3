// What instrumented code needs to link where no fuzzing engine provides it.
// Nothing else is in this file, so the linker takes it from its library only
// then, and all of it is weak.

#include <cstdint>

#define IGNORE_CALLBACK(Name)                                                  \
  extern "C" [[gnu::weak, clang::no_sanitize("coverage")]] void                \
  __sanitizer_cov_##Name() {}

IGNORE_CALLBACK(8bit_counters_init)
IGNORE_CALLBACK(pcs_init)
IGNORE_CALLBACK(trace_pc_guard_init)
IGNORE_CALLBACK(trace_pc_indir)
IGNORE_CALLBACK(trace_switch)
IGNORE_CALLBACK(trace_cmp1)
IGNORE_CALLBACK(trace_cmp2)
IGNORE_CALLBACK(trace_cmp4)
IGNORE_CALLBACK(trace_cmp8)
IGNORE_CALLBACK(trace_const_cmp1)
IGNORE_CALLBACK(trace_const_cmp2)
IGNORE_CALLBACK(trace_const_cmp4)
IGNORE_CALLBACK(trace_const_cmp8)

[[gnu::weak]] thread_local uintptr_t LowestStack asm("__sancov_lowest_stack");
