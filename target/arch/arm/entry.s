# This is ARM code, and may call Thumb code. The processor must have 32 double
# registers.

system_calls read=3, write=4, mmap=192, mprotect=125, setitimer=104, rt_sigaction=174, sigaltstack=186, exit_group=248

.macro load register, value
  movw \register, :lower16:(\value)
  movt \register, :upper16:(\value)
.endm

.macro call_with function, address
  load r0, \address
  bl \function
.endm

# The tables for unwinding name these, but nothing unwinds.
.irp n, 0,1,2
  .weak __aeabi_unwind_cpp_pr\n
  .hidden __aeabi_unwind_cpp_pr\n
__aeabi_unwind_cpp_pr\n:
.endr

systemCall:
  ldr r7, [r0]
  ldmib r0, {r0-r5}
  svc 0
  bx lr

# The system call set_tls.
prepareMachine:
  load r0, .Lthread_start-256
  load r7, 0xF0005
  svc 0
  bx lr

.irp name, __aeabi_read_tp, __tls_get_addr
  .globl \name
  .type \name, %function
.endr
__aeabi_read_tp:
  mrc p15, 0, r0, c13, c0, 3
  bx lr

__tls_get_addr:
  ldr r0, [r0, 4]
  load r1, .Lthread_start
  add r0, r0, r1
  bx lr

callWithGarbage:
  .fpu vfpv3
  load r4, Saved
  str sp, [r4]
  str lr, [r4, 4]
  ldm r0, {r0-r3}
  mov sp, r3
  str r3, [r4, 8]
  mov lr, r2
  mov r4, 0
  vmsr fpscr, r4

  load r12, Garbage
  vldmia r12!, {d0-d15}
  vldmia r12!, {d16-d31}
  ldm r12, {r2-r12}
  cmp r2, r3
  blx lr

  load r12, Garbage
  .irp n, 4,5,6,7,8,9,10,11
    ldr r0, [r12, 256+4*(\n-2)]
    cmp r0, r\n
    bne 2f
  .endr
  .irp n, 8,9,10,11,12,13,14,15
    vmov r0, r1, d\n
    ldrd r2, r3, [r12, 8*\n]
    cmp r0, r2
    cmpeq r1, r3
    bne 2f
  .endr
  load r4, Saved
  ldr r0, [r4, 8]
  cmp sp, r0
  bne 2f
  ldr sp, [r4]
  ldr pc, [r4, 4]
2:
  mov r0, .Lregister_changed
  ldrb r0, [r0]

iselfuzz_clobber:
  load r12, Garbage+4096
  vldmia r12!, {d0-d7}
  vldmia r12!, {d16-d31}
  ldm r12, {r0-r3, r12}
  cmp r0, r1
  bx lr

copyBytes:
  ldm r0, {r0-r2}
1:
  ldrb r3, [r1], 1
  strb r3, [r0], 1
  subs r2, r2, 1
  bne 1b
  bx lr

# The system call cacheflush.
flushInstructions:
  ldm r0, {r0, r1}
  mov r2, 0
  load r7, 0xF0002
  svc 0
  bx lr

# Thumb's udf 254, which is also the low half of ARM's trap.
isDeliberateTrap:
  ldrh r1, [r0]
  movw r2, 0xDEFE
  cmp r1, r2
  moveq r0, 1
  movne r0, 0
  bx lr
