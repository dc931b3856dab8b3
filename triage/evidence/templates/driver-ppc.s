  .abiversion 2

.macro load register, value
  lis \register, (\value)@ha
  addi \register, \register, (\value)@l
.endm

# A stack protector reads its canary from 0x7010 bytes below register 13.
.macro prepare
  load 13, garbage+0x7010
.endm

.macro map address, size
  load 3, \address
  load 4, \size
  li 5, 3
  li 6, 0x4032
  li 7, -1
  li 8, 0
  li 0, 90
  sc
.endm

.macro put address, label, size
  load 3, \address-1
  load 4, \label-1
  load 5, \size
  mtctr 5
1:
  lbzu 5, 1(4)
  stbu 5, 1(3)
  bdnz 1b
.endm

# Linux starts AltiVec in non-Java mode, which flushes denormals.
.macro invoke caller, a, b, stack
  vxor 0, 0, 0
  mtvscr 0
  load 1, \stack
  load 3, \a
  load 4, \b
  load 12, \caller
  mtctr 12
  load 7, garbage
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
.endm

.macro write size
  li 3, 1
  load 5, \size
  li 0, 4
  sc
.endm

.macro show address, size
  load 4, \address
  write \size
.endm

.macro show_at pointer, size
  load 4, \pointer
  ld 4, 0(4)
  write \size
.endm

.macro quit
  li 3, 0
  li 0, 234
  sc
.endm
