system_calls

.macro call_with function, address
  ldr x0, =\address
  bl \function
.endm

systemCall:
  ldp x4, x5, [x0, 40]
  ldp x2, x3, [x0, 24]
  ldr x8, [x0]
  ldp x0, x1, [x0, 8]
  svc 0
  ret

# Notes whether there is SVE.
prepareMachine:
  mrs x1, id_aa64pfr0_el1
  ubfx x1, x1, 32, 4
  str x1, [x0, 32]
  ldr x1, =.Lthread_start-256
  msr tpidr_el0, x1
  ret

callWithGarbage:
  ldr x9, =Saved
  mov x8, sp
  stp x8, x30, [x9]
  ldr x5, [x0, 32]
  ldp x30, x3, [x0, 16]
  ldp x0, x1, [x0]
  mov sp, x3
  str x3, [x9, 16]
  msr fpcr, xzr
  msr fpsr, xzr

  ldr x4, =Garbage
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    ldr q\n, [x4, 16*\n]
  .endr
  cbz x5, 1f
  .arch_extension sve
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
    ldr p\n, [x4, \n, mul vl]
  .endr
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    mov z\n\().q, q\n
  .endr
1:
  .irp n, 2,3,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,4
    ldr x\n, [x4, 3072+8*\n]
  .endr
  cmp x2, x3
  blr x30

  ldr x4, =Garbage
  .irp n, 19,20,21,22,23,24,25,26,27,28,29
    ldr x0, [x4, 3072+8*\n]
    cmp x0, x\n
    b.ne 2f
  .endr
  .irp n, 8,9,10,11,12,13,14,15
    ldr x0, [x4, 16*\n]
    fmov x1, d\n
    cmp x0, x1
    b.ne 2f
  .endr
  ldr x9, =Saved
  ldr x0, [x9, 16]
  cmp sp, x0
  b.ne 2f
  ldp x8, x30, [x9]
  mov sp, x8
  ret
2:
  mov x0, .Lregister_changed
  ldrb w0, [x0]

iselfuzz_clobber:
  ldr x17, =Garbage+4096
  .irp n, 0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    ldr q\n, [x17, 16*\n]
  .endr
  .irp n, 8,9,10,11,12,13,14,15
    mov v\n\().d[1], v0.d[0]
  .endr
  mrs x0, id_aa64pfr0_el1
  tst x0, 0xF00000000
  b.eq 1f
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
    ldr p\n, [x17, \n, mul vl]
  .endr
1:
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17
    ldr x\n, [x17, 1024+8*\n]
  .endr
  cmp x0, x1
  ret

copyBytes:
  ldr x2, [x0, 16]
  ldp x0, x1, [x0]
1:
  subs x2, x2, 1
  ldrb w3, [x1, x2]
  strb w3, [x0, x2]
  b.ne 1b
  ret

# The field of ctr_el0 at `bit` gives the length of that cache's lines.
.macro for_each_line bit, operation:vararg
  mrs x2, ctr_el0
  ubfx x2, x2, \bit, 4
  mov x3, 4
  lsl x3, x3, x2
  ldp x1, x2, [x0]
1:
  \operation, x1
  add x1, x1, x3
  cmp x1, x2
  b.lo 1b
  dsb ish
.endm

flushInstructions:
  for_each_line 16, dc cvau
  for_each_line 0, ic ivau
  isb
  ret

# udf
isDeliberateTrap:
  ldrh w0, [x0, 2]
  cmp w0, 0
  cset x0, eq
  ret
