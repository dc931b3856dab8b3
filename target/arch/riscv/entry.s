# Both widths. Whatever the ABI, the processor must have the D and V extensions.

system_calls

# `operation` is l to load or s to store.
.macro word operation, register, index, base
  .if .Lpointer_size == 8
    \operation\()d \register, 8*\index(\base)
  .else
    \operation\()w \register, 4*\index(\base)
  .endif
.endm

.macro call_with function, address
  lla a0, \address
  call \function
.endm

systemCall:
  word l, a7, 0, a0
  .irp n, 5,4,3,2,1,0
    word l, a\n, (\n+1), a0
  .endr
  ecall
  ret

prepareMachine:
  ret

# Offsets in the table are 0x800 short.
  .globl __tls_get_addr
__tls_get_addr:
  word l, a0, 1, a0
  add a0, a0, tp
  addi a0, a0, 0x400
  addi a0, a0, 0x400
  ret

callWithGarbage:
  .option push
  .option arch, +d, +v
  lla t0, Saved
  word s, sp, 0, t0
  word s, ra, 1, t0
  word l, sp, 3, a0
  word s, sp, 2, t0
  word l, ra, 2, a0
  word l, a1, 1, a0
  word l, a0, 0, a0
  fscsr zero

  lla a4, Garbage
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
  li tp, .Lthread_start
  .irp n, 3,5,6,7,8,9,12,13,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,14
    word l, x\n, (8*\n/.Lpointer_size), a4
  .endr
  jalr ra

  lla a4, Garbage
  .irp n, 8,9,18,19,20,21,22,23,24,25,26,27
    word l, a0, (8*\n/.Lpointer_size), a4
    bne a0, x\n, 2f
  .endr
  # The ABI says how many bytes of these are kept.
  .irp n, 8,9,18,19,20,21,22,23,24,25,26,27
    fsd f\n, -8(sp)
    .irp at, 0, 4
      .if \at < @float_bytes@
        lw a0, \at-8(sp)
        lw a1, 256+8*\n+\at(a4)
        bne a0, a1, 2f
      .endif
    .endr
  .endr
  lla t0, Saved
  word l, a0, 2, t0
  bne a0, sp, 2f
  word l, sp, 0, t0
  word l, ra, 1, t0
  ret
2:
  lb a0, .Lregister_changed(zero)

iselfuzz_clobber:
  lla t6, Garbage+4096
  vsetvli t0, zero, e64, m8, ta, ma
  .irp n, 0,8,16,24
    fld ft0, 512+\n(t6)
    vfmv.v.f v\n, ft0
  .endr
  vsetivli zero, 3, e16, m1, ta, ma
  csrwi vxrm, 3
  .irp n, 0,1,2,3,4,5,6,7,10,11,12,13,14,15,16,17,28,29,30,31
    fld f\n, 256+8*\n(t6)
  .endr
  .irp n, 5,6,7,10,11,12,13,14,15,16,17,28,29,30,31
    word l, x\n, \n, t6
  .endr
  ret
  .option pop

copyBytes:
  word l, a2, 2, a0
  word l, a1, 1, a0
  word l, a0, 0, a0
  add a2, a2, a0
1:
  lbu a3, (a1)
  sb a3, (a0)
  addi a0, a0, 1
  addi a1, a1, 1
  bne a0, a2, 1b
  ret

# The system call riscv_flush_icache. Unlike fence.i, it holds when the process
# moves to another hart.
flushInstructions:
  word l, a1, 1, a0
  word l, a0, 0, a0
  li a2, 0
  li a7, 259
  ecall
  ret

# c.unimp, whose bits are all zero, and unimp.
isDeliberateTrap:
  lhu a1, 0(a0)
  beqz a1, 1f
  lhu a2, 2(a0)
  slli a2, a2, 16
  or a1, a1, a2
  li a2, 0xC0001073
  sub a1, a1, a2
1:
  seqz a0, a1
  ret
