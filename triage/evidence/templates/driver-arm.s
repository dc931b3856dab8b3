.macro load register, value
  movw \register, :lower16:(\value)
  movt \register, :upper16:(\value)
.endm

# The tables for unwinding name these, but nothing unwinds.
.macro prepare
  .irp n, 0,1,2
    .weak __aeabi_unwind_cpp_pr\n
    __aeabi_unwind_cpp_pr\n:
  .endr
.endm

.macro map address, size
  load r0, \address
  load r1, \size
  mov r2, 3
  movw r3, 0x4032
  mvn r4, 0
  mov r5, 0
  mov r7, 192
  svc 0
.endm

.macro put address, label, size
  load r0, \address
  load r1, \label
  load r2, \size
1:
  ldrb r3, [r1], 1
  strb r3, [r0], 1
  subs r2, r2, 1
  bne 1b
.endm

.macro invoke caller, a, b, stack
  .fpu vfpv3
  load r0, \stack
  mov sp, r0
  load r0, \a
  load r1, \b
  load r12, garbage
  vldmia r12!, {d0-d15}
  vldmia r12!, {d16-d31}
  ldm r12, {r2-r12}
  cmp r2, r3
  bl \caller
.endm

.macro write size
  mov r0, 1
  load r2, \size
  mov r7, 4
  svc 0
.endm

.macro show address, size
  load r1, \address
  write \size
.endm

.macro show_at pointer, size
  load r1, \pointer
  ldr r1, [r1]
  write \size
.endm

.macro quit
  mov r0, 0
  mov r7, 248
  svc 0
.endm
