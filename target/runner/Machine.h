// All that the runner needs of an architecture. Each file in arch/ defines it,
// and a _start that calls runnerMain.

#pragma once

#include <stddef.h>
#include <stdint.h>

namespace iselfuzz::runner {

/// Linux's numbers for the system calls that we make.
struct SystemCallNumbers {
  long Read, Write, Map, Protect, SetTimer, SignalAction, SignalStack, Exit;
};
extern const SystemCallNumbers SystemCalls;

/// The numbers that newer architectures share.
inline constexpr SystemCallNumbers GenericSystemCalls{.Read = 63,
                                                      .Write = 64,
                                                      .Map = 222,
                                                      .Protect = 226,
                                                      .SetTimer = 103,
                                                      .SignalAction = 134,
                                                      .SignalStack = 132,
                                                      .Exit = 94};

long systemCall(long Number, long A = 0, long B = 0, long C = 0, long D = 0,
                long E = 0, long F = 0);

/// Runs once. Returns which optional registers exist, for callWithGarbage.
unsigned prepareMachine();

/// Makes freshly written instructions visible to the processor.
void flushInstructions(const uint8_t *Start, size_t Size);

/// Whether an illegal instruction is one that compilers emit in order to trap.
bool isDeliberateTrap(const uint8_t *Instruction);

/// Calls Entry(First, Second) on \p Stack, with the default floating-point
/// environment. Other registers are filled from the 4 KiB at \p Garbage.
/// Returns in good order whatever the callee leaves in any register.
void callWithGarbage(uintptr_t First, uintptr_t Second, uintptr_t Entry,
                     uintptr_t Stack, const void *Garbage, unsigned Registers);

extern "C" {
[[noreturn]] void runnerMain();

/// Where callWithGarbage keeps its own stack pointer meanwhile.
extern uintptr_t RunnerStack;
}

} // namespace iselfuzz::runner
