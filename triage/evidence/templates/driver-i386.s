# A stack protector reads its canary from the thread's control block.
.macro prepare
  pushl $0x51
  pushl $0xFFFFF
  pushl $garbage
  pushl $-1
  mov $243, %eax
  mov %esp, %ebx
  int $0x80
  pop %eax
  lea 3(,%eax,8), %eax
  mov %eax, %gs
.endm

.macro map address, size
  mov $192, %eax
  mov $\address, %ebx
  mov $\size, %ecx
  mov $3, %edx
  mov $0x4032, %esi
  mov $-1, %edi
  xor %ebp, %ebp
  int $0x80
.endm

.macro put address, label, size
  mov $\address, %edi
  mov $\label, %esi
  mov $\size, %ecx
  rep movsb
.endm

.macro invoke caller, a, b, stack
  mov $\stack - 8, %esp
  pushl $\b
  pushl $\a
  .irp n, 0,1,2,3,4,5,6,7
    movups garbage + 64*\n, %xmm\n
  .endr
  # XCR0, if there is one, says whether AVX is on.
  mov $1, %eax
  cpuid
  bt $27, %ecx
  jnc 1f
  xor %ecx, %ecx
  xgetbv
  test $4, %al
  jz 1f
  .irp n, 0,1,2,3,4,5,6,7
    vmovups garbage + 64*\n, %ymm\n
  .endr
1:
  .set .Loffset, 3072
  .irp r, eax, ebx, ecx, edx, ebp, esi, edi
    mov garbage + .Loffset, %\r
    .set .Loffset, .Loffset + 4
  .endr
  cmp %eax, %ebx
  call \caller
.endm

.macro write size
  mov $4, %eax
  mov $1, %ebx
  mov $\size, %edx
  int $0x80
.endm

.macro show address, size
  mov $\address, %ecx
  write \size
.endm

.macro show_at pointer, size
  mov \pointer, %ecx
  write \size
.endm

.macro quit
  mov $252, %eax
  xor %ebx, %ebx
  int $0x80
.endm
