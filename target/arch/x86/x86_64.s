system_calls read=0, write=1, mmap=9, mprotect=10, setitimer=38, rt_sigaction=13, sigaltstack=131, exit_group=231

.macro load_words base, registers:vararg
  .set .Loffset, 0
  .irp r, \registers
    mov .Loffset(%\base), %\r
    .set .Loffset, .Loffset + 8
  .endr
.endm

.macro call_with function, address
  mov $\address, %edi
  call \function
.endm

systemCall:
  mov %rdi, %r11
  load_words r11, rax, rdi, rsi, rdx, r10, r8, r9
  syscall
  ret

# Notes XCR0, if there is one. Its bits 2 and 7 stand for AVX and AVX-512.
prepareMachine:
  mov $1, %eax
  cpuid
  bt $27, %ecx
  jnc 1f
  xor %ecx, %ecx
  xgetbv
  mov %eax, 32(%rdi)
1:
  # arch_prctl sets the thread pointer.
  mov $158, %eax
  mov $0x1002, %edi
  mov $.Lthread_end, %esi
  syscall
  ret

callWithGarbage:
  pushfq
  mov %rsp, Saved
  mov %rdi, %r11
  load_words r11, rdi, rsi, rdx, rcx, rax
  lea -16(%rcx), %rsp
  mov %rsp, Saved + 16
  mov %rdx, (%rsp)
  movl $0x1F80, 8(%rsp)
  ldmxcsr 8(%rsp)
  fninit

  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
    movups Garbage + 64*\n, %xmm\n
  .endr
  test $4, %al
  jz 1f
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
    vmovups Garbage + 64*\n, %ymm\n
  .endr
  test $0x80, %al
  jz 1f
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    vmovups Garbage + 64*\n, %zmm\n
  .endr
  .irp n, 0,1,2,3,4,5,6,7
    kmovw Garbage + 2048 + 8*\n, %k\n
  .endr
1:
  mov $Garbage + 3072, %r8d
  load_words r8, rax, rbx, rcx, rdx, rbp, r9, r10, r11, r12, r13, r14, r15, r8
  cmp %rax, %rbx
  call *(%rsp)

  .macro expect_word register, index
    cmp Garbage + 3072 + 8*\index, %\register
    jne 2f
  .endm
  expect_word rbx, 1
  expect_word rbp, 4
  .irp n, 12,13,14,15
    expect_word r\n, (\n-4)
  .endr
  cmp Saved + 16, %rsp
  jne 2f
  mov Saved, %rsp
  popfq
  ret
2:
  mov .Lregister_changed, %al

iselfuzz_clobber:
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
    movups Garbage + 4096 + 16*\n, %xmm\n
  .endr
  mov $Garbage + 5120, %r11d
  load_words r11, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
  cmp %rax, %rcx
  ret

copyBytes:
  mov %rdi, %r11
  load_words r11, rdi, rsi, rcx
  rep movsb
  ret

flushInstructions:
  ret

# ud2
isDeliberateTrap:
  xor %eax, %eax
  cmpw $0x0B0F, (%rdi)
  sete %al
  ret
