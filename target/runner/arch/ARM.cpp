// The runner itself is ARM code, and may call Thumb code. The emulated
// processor must have 32 double registers.

#include "target/runner/Machine.h"

namespace iselfuzz::runner {

const SystemCallNumbers SystemCalls{.Read = 3,
                                    .Write = 4,
                                    .Map = 192,
                                    .Protect = 125,
                                    .SetTimer = 104,
                                    .SignalAction = 174,
                                    .SignalStack = 186,
                                    .Exit = 248};

extern "C" [[gnu::naked]] void _start() { asm("bl runnerMain"); }

[[gnu::naked]] long systemCall(long, long, long, long, long, long, long) {
  asm(R"(
    mov r12, sp
    push {r4, r5, r7, lr}
    mov r7, r0
    mov r0, r1
    mov r1, r2
    mov r2, r3
    ldm r12, {r3, r4, r5}
    svc 0
    pop {r4, r5, r7, pc}
  )");
}

unsigned prepareMachine() { return 0; }

void flushInstructions(const uint8_t *Start, size_t Size) {
  constexpr long FlushCaches = 0xF'0002;
  systemCall(FlushCaches, reinterpret_cast<long>(Start),
             reinterpret_cast<long>(Start + Size));
}

bool isDeliberateTrap(const uint8_t *Instruction) {
  // Thumb's udf #254, which is also the low half of ARM's trap.
  return Instruction[0] == 0xFE && Instruction[1] == 0xDE;
}

[[gnu::naked]] void callWithGarbage(uintptr_t, uintptr_t, uintptr_t, uintptr_t,
                                    const void *, unsigned) {
  asm(R"(
    ldr r12, [sp]
    push {r4-r11, lr}
    vpush {d8-d15}
    movw r4, :lower16:RunnerStack
    movt r4, :upper16:RunnerStack
    str sp, [r4]
    mov sp, r3
    mov lr, r2
    mov r4, 0
    vmsr fpscr, r4

    vldmia r12!, {d0-d15}
    vldmia r12!, {d16-d31}
    ldm r12, {r2-r12}
    cmp r2, r3
    blx lr

    movw r4, :lower16:RunnerStack
    movt r4, :upper16:RunnerStack
    ldr sp, [r4]
    vpop {d8-d15}
    pop {r4-r11, pc}
  )");
}

} // namespace iselfuzz::runner
