.macro prepare
.endm

.macro map address, size
  ldr x0, =\address
  ldr x1, =\size
  mov x2, 3
  mov x3, 0x4032
  mov x4, -1
  mov x5, 0
  mov x8, 222
  svc 0
.endm

.macro put address, label, size
  ldr x0, =\address
  ldr x1, =\label
  ldr x2, =\size
1:
  subs x2, x2, 1
  ldrb w3, [x1, x2]
  strb w3, [x0, x2]
  b.ne 1b
.endm

.macro spread n
  mov z\n\().q, q\n
.endm

.macro invoke caller, a, b, stack
  ldr x0, =\stack
  mov sp, x0
  ldr x4, =garbage
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    ldr q\n, [x4, 16*\n]
  .endr
  mrs x0, id_aa64pfr0_el1
  tst x0, 15 << 32
  b.eq 1f
  .arch_extension sve
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
    ldr p\n, [x4, \n, mul vl]
  .endr
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    spread \n
  .endr
1:
  .irp n, 2,3,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,4
    ldr x\n, [x4, 3072+8*\n]
  .endr
  ldr x0, =\a
  ldr x1, =\b
  cmp x2, x3
  bl \caller
.endm

.macro write size
  mov x0, 1
  ldr x2, =\size
  mov x8, 64
  svc 0
.endm

.macro show address, size
  ldr x1, =\address
  write \size
.endm

.macro show_at pointer, size
  ldr x1, =\pointer
  ldr x1, [x1]
  write \size
.endm

.macro quit
  mov x0, 0
  mov x8, 94
  svc 0
.endm
