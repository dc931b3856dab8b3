// Entry code for any architecture. It names no register: values that are all
// live at once make the compiler fill the registers with them.

#include "Kernel.h"

#include <stddef.h>

namespace iselfuzz::runner {

/// As wire::RegisterChanged.
constexpr long RegisterChanged = 63;

struct GarbageBytes {
  alignas(128) uint8_t Bytes[sizeof(Garbage)];
};

/// The same bytes as in target/arch/common.s.
static constexpr GarbageBytes makeGarbage() {
  GarbageBytes Made{};
  uint32_t State = 1;
  for (uint8_t &Byte : Made.Bytes) {
    State = State * 1664525 + 1013904223;
    Byte = 1 + (State >> 16) % 254;
  }
  return Made;
}

extern const GarbageBytes Pattern asm("Garbage");
constexpr GarbageBytes Pattern = makeGarbage();

extern "C" constexpr SystemCallNumbers SystemCalls = Numbers;

long systemCall(const void *Words) {
  return enterKernel(static_cast<const long *>(Words));
}

long prepareMachine(const void *) {
  prepareThread();
  return 0;
}

// An emulator notices new code by itself.
long flushInstructions(const void *) { return 0; }

long isDeliberateTrap(const void *) { return 0; }

/// No architecture here has more registers of one kind.
constexpr unsigned Registers = 32;

/// Loads \p Count values from \p From, calls \p Meanwhile, and stores them.
template <typename T, unsigned Count = Registers, typename Action>
[[gnu::always_inline]] static inline void hold(const uint8_t *From, T *To,
                                               Action Meanwhile) {
  if constexpr (Count == 0) {
    [[clang::always_inline]] Meanwhile();
  } else {
    T Held = reinterpret_cast<const volatile T *>(From)[Count - 1];
    hold<T, Count - 1>(From, To, Meanwhile);
    static_cast<volatile T *>(To)[Count - 1] = Held;
  }
}

template <typename T> [[gnu::noinline]] static void fill(const uint8_t *From) {
  T Unused[Registers];
  hold(From, Unused, [] {});
}

extern "C" [[gnu::visibility("default"), gnu::noinline]] void
iselfuzz_clobber() { // NOLINT(readability-identifier-naming): stand-ins say so.
  const uint8_t *From = Pattern.Bytes + 4096;
  using Vector[[gnu::vector_size(VectorBytes ? VectorBytes : 4)]] = uint32_t;
  fill<double>(From);
  if (VectorBytes)
    fill<Vector>(From);
  fill<uintptr_t>(From);
}

template <typename T> static bool isKept(const T *Values, const uint8_t *From) {
  using Word [[gnu::may_alias]] = uintptr_t;
  for (size_t I = 0; I < Registers * sizeof(T) / sizeof(Word); ++I)
    if (reinterpret_cast<const Word *>(Values)[I] !=
        reinterpret_cast<const Word *>(From)[I])
      return false;
  return true;
}

// As variables, these take no register that could hold garbage instead.
static volatile Invocation Call;
static uintptr_t Words[Registers];
static double Reals[Registers];

[[gnu::noinline]] static void callHoldingGarbage() {
  // This moves the stack pointer to the other stack, with any bias it has. The
  // first size is one that the compiler does not know.
  auto Here = reinterpret_cast<uintptr_t>(__builtin_alloca(Call.First % 2 + 1));
  [[maybe_unused]] void *volatile There =
      __builtin_alloca((Here - Call.Stack) & -uintptr_t(16));
  hold(Pattern.Bytes, Reals, [] {
    hold(Pattern.Bytes + 1024, Words, [] {
      iselfuzz_clobber();
      reinterpret_cast<void (*)(uintptr_t, uintptr_t)>(Call.Entry)(Call.First,
                                                                   Call.Second);
    });
  });
}

long callWithGarbage(const void *Given) {
  const auto &Wanted = *static_cast<const Invocation *>(Given);
  Call.First = Wanted.First;
  Call.Second = Wanted.Second;
  Call.Entry = Wanted.Entry;
  Call.Stack = Wanted.Stack;
  callHoldingGarbage();
  if (!isKept(Reals, Pattern.Bytes) || !isKept(Words, Pattern.Bytes + 1024)) {
    long Exit[7] = {Numbers.Exit, RegisterChanged};
    enter(systemCall, Exit);
  }
  return 0;
}

#ifndef PROFILE_SYSTEM_CALL
// NOLINTNEXTLINE(readability-identifier-naming): the name is the ABI's.
extern "C" [[gnu::visibility("default")]] uintptr_t
__tls_get_addr(const uintptr_t *ModuleAndOffset) {
  return ThreadStart + ThreadOffsetBias + ModuleAndOffset[1];
}
#endif

} // namespace iselfuzz::runner
