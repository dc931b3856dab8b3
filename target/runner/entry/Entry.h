// Entry code, as target/arch/common.s specifies it: an architecture's assembly,
// or Portable.cpp.

#pragma once

#include <stdint.h>

namespace iselfuzz::runner {

using EntryFunction = long(const void *Words);

/// The defaults are those that newer architectures share.
struct SystemCallNumbers {
  long Read = 63, Write = 64, Map = 222, Protect = 226, SetTimer = 103;
  /// With these 0, signals are not caught.
  long SignalAction = 0, SignalStack = 0;
  long Exit = 94;
};

/// The words of prepareMachine and callWithGarbage.
struct Invocation {
  uintptr_t First, Second, Entry, Stack, OptionalRegisters;
};

extern "C" {
extern const SystemCallNumbers SystemCalls;
extern const uint8_t Garbage[8 << 10];
EntryFunction systemCall, prepareMachine, callWithGarbage, flushInstructions,
    isDeliberateTrap;

[[noreturn]] void runnerMain();
}

/// The only way to call entry code, which keeps no register but the stack
/// pointer. The builtin makes this function save all that its callers rely on.
[[gnu::noinline, clang::disable_tail_calls]] inline long
enter(EntryFunction *Function, const void *Words) {
  __builtin_unwind_init();
  return Function(Words);
}

} // namespace iselfuzz::runner
