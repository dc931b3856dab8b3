# A stack protector reads its canary from the thread's control block.
.macro prepare
  mov $158, %eax
  mov $0x1002, %edi
  mov $garbage, %esi
  syscall
.endm

.macro map address, size
  mov $9, %eax
  mov $\address, %edi
  mov $\size, %esi
  mov $3, %edx
  mov $0x4032, %r10d
  mov $-1, %r8
  xor %r9d, %r9d
  syscall
.endm

.macro put address, label, size
  mov $\address, %edi
  mov $\label, %esi
  mov $\size, %ecx
  rep movsb
.endm

.macro invoke caller, a, b, stack
  mov $\stack - 16, %esp
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
    movups garbage + 64*\n, %xmm\n
  .endr
  # XCR0, if there is one, says whether AVX and AVX-512 are on.
  mov $1, %eax
  cpuid
  bt $27, %ecx
  jnc 1f
  xor %ecx, %ecx
  xgetbv
  test $4, %al
  jz 1f
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
    vmovups garbage + 64*\n, %ymm\n
  .endr
  test $0x80, %al
  jz 1f
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    vmovups garbage + 64*\n, %zmm\n
  .endr
  .irp n, 0,1,2,3,4,5,6,7
    kmovw garbage + 2048 + 8*\n, %k\n
  .endr
1:
  .set .Loffset, 3072
  .irp r, rax, rbx, rcx, rdx, rbp, r9, r10, r11, r12, r13, r14, r15, r8
    mov garbage + .Loffset, %\r
    .set .Loffset, .Loffset + 8
  .endr
  mov $\a, %edi
  mov $\b, %esi
  cmp %rax, %rbx
  call \caller
.endm

.macro write size
  mov $1, %eax
  mov $1, %edi
  mov $\size, %edx
  syscall
.endm

.macro show address, size
  mov $\address, %esi
  write \size
.endm

.macro show_at pointer, size
  mov \pointer, %rsi
  write \size
.endm

.macro quit
  mov $231, %eax
  xor %edi, %edi
  syscall
.endm
