#include "target/runner/Machine.h"

#include <cpuid.h>

namespace iselfuzz::runner {

const SystemCallNumbers SystemCalls{.Read = 3,
                                    .Write = 4,
                                    .Map = 192,
                                    .Protect = 125,
                                    .SetTimer = 104,
                                    .SignalAction = 174,
                                    .SignalStack = 186,
                                    .Exit = 252};

extern "C" [[gnu::naked]] void _start() {
  asm("and $-16, %esp; call runnerMain");
}

[[gnu::naked]] long systemCall(long, long, long, long, long, long, long) {
  asm(R"(
    .irp r, ebx, esi, edi, ebp
      push %\r
    .endr
    .set .Loffset, 20
    .irp r, eax, ebx, ecx, edx, esi, edi, ebp
      mov .Loffset(%esp), %\r
      .set .Loffset, .Loffset + 4
    .endr
    int $0x80
    .irp r, ebp, edi, esi, ebx
      pop %\r
    .endr
    ret
  )");
}

/// A stack protector reads its canary from the thread's control block.
static void createControlBlock() {
  static const uint32_t ControlBlock[8] = {0, 0, 0, 0, 0, 0xC0DE'D100};
  constexpr long SetThreadArea = 243;
  constexpr uint32_t AnyEntry = -1, UsableFlatSegment = 0x51;
  struct {
    uint32_t Entry;
    const void *Base;
    uint32_t Limit, Flags;
  } Segment{AnyEntry, ControlBlock, 0xFFFFF, UsableFlatSegment};
  systemCall(SetThreadArea, reinterpret_cast<long>(&Segment));
  asm volatile("mov %0, %%gs" : : "r"(Segment.Entry << 3 | 3));
}

/// Returns XCR0, whose bit 2 stands for AVX.
unsigned prepareMachine() {
  createControlBlock();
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
    .irp r, ebx, esi, edi, ebp
      push %\r
    .endr
    pushfl
    mov %esp, RunnerStack
    lea 24(%esp), %ebp
    mov 12(%ebp), %esp
    pushl $0x1F80
    ldmxcsr (%esp)
    fninit
    pushl 8(%ebp)
    pushl 4(%ebp)
    pushl (%ebp)

    mov 16(%ebp), %edi
    .irp n, 0,1,2,3,4,5,6,7
      movups 64*\n(%edi), %xmm\n
    .endr
    testb $4, 20(%ebp)
    jz 1f
    .irp n, 0,1,2,3,4,5,6,7
      vmovups 64*\n(%edi), %ymm\n
    .endr
  1:
    .set .Loffset, 3072
    .irp r, eax, ebx, ecx, edx, ebp, esi, edi
      mov .Loffset(%edi), %\r
      .set .Loffset, .Loffset + 4
    .endr
    cmp %eax, %ebx
    call *8(%esp)

    mov RunnerStack, %esp
    popfl
    .irp r, ebp, edi, esi, ebx
      pop %\r
    .endr
    ret
  )");
}

} // namespace iselfuzz::runner
