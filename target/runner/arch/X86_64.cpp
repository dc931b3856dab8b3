#include "target/runner/Machine.h"

#include <cpuid.h>

namespace iselfuzz::runner {

const SystemCallNumbers SystemCalls{.Read = 0,
                                    .Write = 1,
                                    .Map = 9,
                                    .Protect = 10,
                                    .SetTimer = 38,
                                    .SignalAction = 13,
                                    .SignalStack = 131,
                                    .Exit = 231};

extern "C" [[gnu::naked]] void _start() { asm("call runnerMain"); }

[[gnu::naked]] long systemCall(long, long, long, long, long, long, long) {
  asm(R"(
    mov %rdi, %rax
    mov %rsi, %rdi
    mov %rdx, %rsi
    mov %rcx, %rdx
    mov %r8, %r10
    mov %r9, %r8
    mov 8(%rsp), %r9
    syscall
    ret
  )");
}

/// Returns XCR0, whose bits 2 and 7 stand for AVX and AVX-512.
unsigned prepareMachine() {
  // A stack protector reads its canary from the thread's control block.
  static const uint64_t ControlBlock[8] = {0, 0, 0,
                                           0, 0, 0x5AFE'57AC'C0DE'D100};
  constexpr long ArchControl = 158, SetFS = 0x1002;
  systemCall(ArchControl, SetFS, reinterpret_cast<long>(ControlBlock));

  unsigned A, B, C, D;
  __cpuid(1, A, B, C, D);
  if (!(C & bit_OSXSAVE))
    return 0;
  asm("xgetbv" : "=a"(A), "=d"(D) : "c"(0));
  return A;
}

void flushInstructions(const uint8_t *, size_t) {}

bool isDeliberateTrap(const uint8_t *Instruction) {
  return Instruction[0] == 0x0F && Instruction[1] == 0x0B; // ud2
}

[[gnu::naked]] void callWithGarbage(uintptr_t, uintptr_t, uintptr_t, uintptr_t,
                                    const void *, unsigned) {
  asm(R"(
    .irp r, rbx, rbp, r12, r13, r14, r15
      push %\r
    .endr
    pushfq
    mov %rsp, RunnerStack(%rip)
    lea -16(%rcx), %rsp
    mov %rdx, (%rsp)
    movl $0x1F80, 8(%rsp)
    ldmxcsr 8(%rsp)
    fninit

    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
      movups 64*\n(%r8), %xmm\n
    .endr
    test $4, %r9b
    jz 1f
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
      vmovups 64*\n(%r8), %ymm\n
    .endr
    test $0x80, %r9b
    jz 1f
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
      vmovups 64*\n(%r8), %zmm\n
    .endr
    .irp n, 0,1,2,3,4,5,6,7
      kmovw 2048+8*\n(%r8), %k\n
    .endr
  1:
    .set .Loffset, 3072
    .irp r, rax, rbx, rcx, rdx, rbp, r9, r10, r11, r12, r13, r14, r15, r8
      mov .Loffset(%r8), %\r
      .set .Loffset, .Loffset + 8
    .endr
    cmp %rax, %rbx
    call *(%rsp)

    mov RunnerStack(%rip), %rsp
    popfq
    .irp r, r15, r14, r13, r12, rbp, rbx
      pop %\r
    .endr
    ret
  )");
}

} // namespace iselfuzz::runner
