# 64-bit ELFv2, in either byte order. The processor must have VSX.

.abiversion 2
system_calls read=3, write=4, mmap=90, mprotect=125, setitimer=104, rt_sigaction=173, sigaltstack=185, exit_group=234

.macro load register, value
  lis \register, (\value)@ha
  addi \register, \register, (\value)@l
.endm

.macro call_with function, address
  load 2, .TOC.
  load 3, \address
  clrrdi 1, 1, 4
  stdu 1, -32(1)
  bl \function
  nop
.endm

systemCall:
  ld 0, 0(3)
  .irp n, 8,7,6,5,4,3
    ld \n, 8*\n-16(3)
  .endr
  sc
  bnslr
  neg 3, 3
  blr

prepareMachine:
  blr

callWithGarbage:
  load 9, Saved
  mflr 0
  std 1, 0(9)
  std 0, 8(9)
  ld 1, 24(3)
  std 1, 16(9)
  ld 12, 16(3)
  ld 4, 8(3)
  ld 3, 0(3)
  mtctr 12
  load 13, .Lthread_start+0x7000
  xxlxor 0, 0, 0
  mtfsf 255, 0
  # Linux starts AltiVec in non-Java mode, which flushes denormals.
  vxor 0, 0, 0
  mtvscr 0

  load 7, Garbage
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

  load 7, Garbage
  .irp n, 14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    ld 0, 3072+8*\n(7)
    cmpd 0, \n
    bne 2f
  .endr
  mfcr 0
  ld 5, 3072+8*5(7)
  xor 0, 0, 5
  rlwinm. 0, 0, 0, 8, 19
  bne 2f
  # Of registers 14 to 31 only the half that holds a double is kept.
  .irp n, 14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,52,53,54,55,56,57,58,59,60,61,62,63
    li 9, 16*\n
    lxvd2x 32, 7, 9
    xxlxor 32, 32, \n
    .if \n < 32
      xxspltd 32, 32, 0
    .endif
    vxor 1, 1, 1
    vcmpequw. 0, 0, 1
    bc 4, 24, 2f
  .endr
  load 2, .TOC.
  load 9, Saved
  ld 0, 16(9)
  cmpd 0, 1
  bne 2f
  ld 1, 0(9)
  ld 0, 8(9)
  mtlr 0
  blr
2:
  lbz 0, .Lregister_changed(0)

iselfuzz_clobber:
  load 12, Garbage+4096
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,32,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50,51
    li 9, 16*\n
    lxvd2x \n, 12, 9
  .endr
  .irp n, 0,3,4,5,6,7,8,9,10,11,12
    ld \n, 1024+8*\n(12)
  .endr
  mtctr 3
  mtxer 4
  blr

copyBytes:
  ld 5, 16(3)
  ld 4, 8(3)
  ld 3, 0(3)
1:
  addic. 5, 5, -1
  lbzx 6, 4, 5
  stbx 6, 3, 5
  bne 1b
  blr

# No cache has lines of less than 32 bytes.
flushInstructions:
  ld 4, 8(3)
  ld 3, 0(3)
1:
  dcbst 0, 3
  sync
  icbi 0, 3
  addi 3, 3, 32
  cmpld 3, 4
  blt 1b
  sync
  isync
  blr

# The instruction `trap` raises SIGTRAP itself.
isDeliberateTrap:
  li 3, 0
  blr
