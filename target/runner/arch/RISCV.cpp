// Both widths. Whatever the ABI, the emulated processor must have the D and V
// extensions.

#include "target/runner/Machine.h"

namespace iselfuzz::runner {

const SystemCallNumbers SystemCalls = GenericSystemCalls;

extern "C" [[gnu::naked]] void _start() { asm("call runnerMain"); }

[[gnu::naked]] long systemCall(long, long, long, long, long, long, long) {
  asm(R"(
    mv a7, a0
    mv a0, a1
    mv a1, a2
    mv a2, a3
    mv a3, a4
    mv a4, a5
    mv a5, a6
    ecall
    ret
  )");
}

unsigned prepareMachine() { return 0; }

void flushInstructions(const uint8_t *Start, size_t Size) {
  // Unlike fence.i, this holds when the process moves to another hart.
  constexpr long FlushInstructionCache = 259;
  systemCall(FlushInstructionCache, reinterpret_cast<long>(Start),
             reinterpret_cast<long>(Start + Size));
}

bool isDeliberateTrap(const uint8_t *Instruction) {
  auto *Parcels = reinterpret_cast<const uint16_t *>(Instruction);
  // c.unimp and unimp
  return Parcels[0] == 0 || (Parcels[0] == 0x1073 && Parcels[1] == 0xC000);
}

#if __riscv_xlen == 64
#define WORD "d"
#else
#define WORD "w"
#endif
#define WORD_MACROS                                                            \
  ".macro load_word operands:vararg; l" WORD " \\operands; .endm;"             \
  ".macro store_word operands:vararg; s" WORD " \\operands; .endm"

[[gnu::naked]] void callWithGarbage(uintptr_t, uintptr_t, uintptr_t, uintptr_t,
                                    const void *, unsigned) {
  asm(WORD_MACROS R"(
    .option push
    .option arch, +d, +v
    addi sp, sp, -208
    store_word ra, 192(sp)
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11
      store_word s\n, 8*\n(sp)
      fsd fs\n, 96+8*\n(sp)
    .endr
    store_word sp, RunnerStack, t0
    mv sp, a3
    mv ra, a2
    fscsr zero

    vsetvli t0, zero, e64, m8, ta, ma
    .irp n, 0,8,16,24
      fld ft0, 512+\n(a4)
      vfmv.v.f v\n, ft0
    .endr
    vsetivli zero, 3, e16, m1, ta, ma
    csrwi vcsr, 6
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
      fld f\n, 256+8*\n(a4)
    .endr
    .irp n, 3,4,5,6,7,8,9,12,13,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,14
      load_word x\n, 8*\n(a4)
    .endr
    jalr ra

    load_word sp, RunnerStack
    load_word ra, 192(sp)
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11
      load_word s\n, 8*\n(sp)
      fld fs\n, 96+8*\n(sp)
    .endr
    addi sp, sp, 208
    ret
    .option pop
  )");
}

} // namespace iselfuzz::runner
