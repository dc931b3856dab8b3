system_calls read=3, write=4, mmap=192, mprotect=125, setitimer=104, rt_sigaction=174, sigaltstack=186, exit_group=252

.macro load_words base, registers:vararg
  .set .Loffset, 0
  .irp r, \registers
    mov .Loffset(%\base), %\r
    .set .Loffset, .Loffset + 4
  .endr
.endm

.macro call_with function, address
  and $-16, %esp
  sub $12, %esp
  pushl $\address
  call \function
.endm

systemCall:
  mov 4(%esp), %ebp
  load_words ebp, eax, ebx, ecx, edx, esi, edi, ebp
  int $0x80
  ret

# Notes XCR0, if there is one. Its bit 2 stands for AVX.
prepareMachine:
  mov 4(%esp), %edi
  mov $1, %eax
  cpuid
  bt $27, %ecx
  jnc 1f
  xor %ecx, %ecx
  xgetbv
  mov %eax, 16(%edi)
1:
  # Asks set_thread_area for any entry, as a flat segment that starts at the
  # thread pointer.
  pushl $0x51
  pushl $0xFFFFF
  pushl $.Lthread_end
  pushl $-1
  mov $243, %eax
  mov %esp, %ebx
  int $0x80
  mov (%esp), %eax
  lea 3(,%eax,8), %eax
  mov %eax, %gs
  add $16, %esp
  ret

callWithGarbage:
  mov 4(%esp), %ebp
  pushfl
  mov %esp, Saved
  mov 12(%ebp), %esp
  pushl $0x1F80
  ldmxcsr (%esp)
  fninit
  pushl 8(%ebp)
  pushl 4(%ebp)
  pushl (%ebp)
  mov %esp, Saved + 8

  .irp n, 0,1,2,3,4,5,6,7
    movups Garbage + 64*\n, %xmm\n
  .endr
  testb $4, 16(%ebp)
  jz 1f
  .irp n, 0,1,2,3,4,5,6,7
    vmovups Garbage + 64*\n, %ymm\n
  .endr
1:
  mov $Garbage + 3072, %edi
  load_words edi, eax, ebx, ecx, edx, ebp, esi, edi
  cmp %eax, %ebx
  call *8(%esp)

  .macro expect_word register, index
    cmp Garbage + 3072 + 4*\index, %\register
    jne 2f
  .endm
  expect_word ebx, 1
  expect_word ebp, 4
  expect_word esi, 5
  expect_word edi, 6
  cmp Saved + 8, %esp
  jne 2f
  mov Saved, %esp
  popfl
  ret
2:
  mov .Lregister_changed, %al

iselfuzz_clobber:
  .irp n, 0,1,2,3,4,5,6,7
    movups Garbage + 4096 + 16*\n, %xmm\n
  .endr
  mov $Garbage + 5120, %edx
  load_words edx, eax, ecx, edx
  cmp %eax, %ecx
  ret

copyBytes:
  mov 4(%esp), %eax
  load_words eax, edi, esi, ecx
  rep movsb
  ret

flushInstructions:
  ret

# ud2
isDeliberateTrap:
  mov 4(%esp), %ecx
  xor %eax, %eax
  cmpw $0x0B0F, (%ecx)
  sete %al
  ret
