// ELFv2, in either byte order. The emulated processor must have VSX.

#include "target/runner/Machine.h"

namespace iselfuzz::runner {

const SystemCallNumbers SystemCalls{.Read = 3,
                                    .Write = 4,
                                    .Map = 90,
                                    .Protect = 125,
                                    .SetTimer = 104,
                                    .SignalAction = 173,
                                    .SignalStack = 185,
                                    .Exit = 234};

/// A stack protector reads its canary from 0x7010 bytes below register 13.
extern "C" const uint64_t Canary = 0x5AFE'57AC'C0DE'D100;

extern "C" [[gnu::naked]] void _start() {
  asm(R"(
    lis 2, .TOC.@ha
    addi 2, 2, .TOC.@l
    clrrdi 1, 1, 4
    stdu 1, -32(1)
    bl runnerMain
    nop
  )");
}

[[gnu::naked]] long systemCall(long, long, long, long, long, long, long) {
  asm(R"(
    mr 0, 3
    mr 3, 4
    mr 4, 5
    mr 5, 6
    mr 6, 7
    mr 7, 8
    mr 8, 9
    sc
    bnslr
    neg 3, 3
    blr
  )");
}

unsigned prepareMachine() { return 0; }

void flushInstructions(const uint8_t *Start, size_t Size) {
  constexpr size_t ShortestLine = 32;
  for (size_t Offset = 0; Offset < Size; Offset += ShortestLine)
    asm volatile("dcbst 0, %0; sync; icbi 0, %0"
                 :
                 : "r"(Start + Offset)
                 : "memory");
  asm volatile("sync; isync");
}

/// The instruction `trap` raises SIGTRAP itself.
bool isDeliberateTrap(const uint8_t *) { return false; }

// Linux starts AltiVec in non-Java mode, which flushes denormals. A VSCR of
// zero is the environment that LLVM assumes.
[[gnu::naked]] void callWithGarbage(uintptr_t, uintptr_t, uintptr_t, uintptr_t,
                                    const void *, unsigned) {
  asm(R"(
    mflr 0
    std 0, 16(1)
    mfcr 0
    stw 0, 8(1)
    stdu 1, -768(1)
    .irp n, 2,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
      std \n, 32+8*\n(1)
      stfd \n, 288+8*\n(1)
    .endr
    .irp n, 20,21,22,23,24,25,26,27,28,29,30,31
      li 9, 256+16*\n
      stvx \n, 1, 9
    .endr
    lis 9, RunnerStack@ha
    std 1, RunnerStack@l(9)
    mr 1, 6
    mr 12, 5
    mtctr 5
    lis 13, (Canary+0x7010)@ha
    addi 13, 13, (Canary+0x7010)@l
    xxlxor 0, 0, 0
    mtfsf 255, 0
    vxor 0, 0, 0
    mtvscr 0

    .set .Lindex, 0
    .rept 64
      li 9, 16*.Lindex
      lxvd2x .Lindex, 7, 9
      .set .Lindex, .Lindex + 1
    .endr
    .irp n, 0,2,5,6,8,9,10,11,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,7
      ld \n, 3072+8*\n(7)
    .endr
    mtcr 5
    mtxer 6
    bctrl

    lis 9, RunnerStack@ha
    ld 1, RunnerStack@l(9)
    .irp n, 2,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
      ld \n, 32+8*\n(1)
      lfd \n, 288+8*\n(1)
    .endr
    .irp n, 20,21,22,23,24,25,26,27,28,29,30,31
      li 9, 256+16*\n
      lvx \n, 1, 9
    .endr
    addi 1, 1, 768
    lwz 0, 8(1)
    mtcr 0
    ld 0, 16(1)
    mtlr 0
    blr
  )");
}

} // namespace iselfuzz::runner
