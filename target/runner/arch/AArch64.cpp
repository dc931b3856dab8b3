#include "target/runner/Machine.h"

namespace iselfuzz::runner {

const SystemCallNumbers SystemCalls = GenericSystemCalls;

extern "C" [[gnu::naked]] void _start() { asm("bl runnerMain"); }

[[gnu::naked]] long systemCall(long, long, long, long, long, long, long) {
  asm(R"(
    mov x8, x0
    mov x0, x1
    mov x1, x2
    mov x2, x3
    mov x3, x4
    mov x4, x5
    mov x5, x6
    svc 0
    ret
  )");
}

/// Returns whether there is SVE.
unsigned prepareMachine() {
  uint64_t Features;
  asm("mrs %0, id_aa64pfr0_el1" : "=r"(Features));
  return (Features >> 32 & 15) != 0;
}

void flushInstructions(const uint8_t *Start, size_t Size) {
  uint64_t Caches;
  asm("mrs %0, ctr_el0" : "=r"(Caches));
  size_t DataLine = 4 << (Caches >> 16 & 15), CodeLine = 4 << (Caches & 15);
  for (size_t Offset = 0; Offset < Size; Offset += DataLine)
    asm volatile("dc cvau, %0" : : "r"(Start + Offset) : "memory");
  asm volatile("dsb ish");
  for (size_t Offset = 0; Offset < Size; Offset += CodeLine)
    asm volatile("ic ivau, %0" : : "r"(Start + Offset) : "memory");
  asm volatile("dsb ish; isb");
}

bool isDeliberateTrap(const uint8_t *Instruction) {
  return Instruction[2] == 0 && Instruction[3] == 0; // udf
}

[[gnu::naked]] void callWithGarbage(uintptr_t, uintptr_t, uintptr_t, uintptr_t,
                                    const void *, unsigned) {
  asm(R"(
    sub sp, sp, 256
    .irp n, 19,20,21,22,23,24,25,26,27,28,29,30
      str x\n, [sp, 8*\n]
    .endr
    .irp n, 8,9,10,11,12,13,14,15
      str d\n, [sp, 8*\n]
    .endr
    mov x8, sp
    adrp x9, RunnerStack
    str x8, [x9, :lo12:RunnerStack]
    mov sp, x3
    mov x30, x2
    msr fpcr, xzr
    msr fpsr, xzr

    cbz w5, 1f
    .arch_extension sve
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
      ldr p\n, [x4, \n, mul vl]
    .endr
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
      ldr q\n, [x4, 16*\n]
      mov z\n\().q, q\n
    .endr
    b 2f
  1:
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
      ldr q\n, [x4, 16*\n]
    .endr
  2:
    .irp n, 2,3,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,4
      ldr x\n, [x4, 3072+8*\n]
    .endr
    cmp x2, x3
    blr x30

    adrp x9, RunnerStack
    ldr x8, [x9, :lo12:RunnerStack]
    mov sp, x8
    .irp n, 19,20,21,22,23,24,25,26,27,28,29,30
      ldr x\n, [sp, 8*\n]
    .endr
    .irp n, 8,9,10,11,12,13,14,15
      ldr d\n, [sp, 8*\n]
    .endr
    add sp, sp, 256
    ret
  )");
}

} // namespace iselfuzz::runner
