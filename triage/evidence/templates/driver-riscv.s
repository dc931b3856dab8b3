.macro load_word operands:vararg
  .if .Lpointer_size == 8
    ld \operands
  .else
    lw \operands
  .endif
.endm

.macro prepare
.endm

.macro map address, size
  li a0, \address
  li a1, \size
  li a2, 3
  li a3, 0x4032
  li a4, -1
  li a5, 0
  li a7, 222
  ecall
.endm

.macro put address, label, size
  li a0, \address
  lla a1, \label
  li a2, \address + \size
1:
  lbu a3, (a1)
  sb a3, (a0)
  addi a0, a0, 1
  addi a1, a1, 1
  bne a0, a2, 1b
.endm

# Whatever the ABI, the processor must have the D and V extensions.
.macro invoke caller, a, b, stack
  .option push
  .option arch, +d, +v
  li sp, \stack
  lla a4, garbage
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
  li a0, \a
  li a1, \b
  call \caller
  .option pop
.endm

.macro write size
  li a0, 1
  li a2, \size
  li a7, 64
  ecall
.endm

.macro show address, size
  li a1, \address
  write \size
.endm

.macro show_at pointer, size
  load_word a1, \pointer
  write \size
.endm

.macro quit
  li a0, 0
  li a7, 94
  ecall
.endm
