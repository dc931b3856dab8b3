# The runner and each reproducer are this file and one architecture's entry
# code. That has one `system_calls` line, and defines a macro:
#
#   call_with FUNCTION, ADDRESS
#     Calls FUNCTION(ADDRESS) from code that has no frame and never returns.
#
# It also defines these functions. Each takes one address, which is that of the
# pointer-sized words listed, and need keep no register but the stack pointer.
#
#   systemCall: number, six arguments
#     Returns the result, or minus the error's number.
#   prepareMachine: as for callWithGarbage
#     Runs once. Does what a C library would at the start, such as setting the
#     thread pointer, and may note in the last word which optional registers
#     exist.
#   callWithGarbage: first, second, entry, stack, optional registers
#     Calls entry(first, second) on that stack, with the default floating-point
#     environment and bytes of Garbage in all other registers. If the callee has
#     changed the stack pointer or a register that C's convention keeps, reads
#     the byte at .Lregister_changed, and so faults.
#   copyBytes: to, from, count (not 0)
#   flushInstructions: start, end
#     Makes freshly written instructions visible to the processor.
#   isDeliberateTrap: the address of an illegal instruction itself
#     Returns 1 if compilers emit it in order to trap, and else 0.
#
# One more function follows C's convention, and takes nothing:
#
#   iselfuzz_clobber
#     Puts garbage in the registers that a callee need not keep.

  .set .Lregister_changed, 63
  # Where thread-local variables start and end, as in target/exec/Wire.h.
  .set .Lthread_start, 0x05000100
  .set .Lthread_end, 0x05002000
  .globl iselfuzz_clobber

# Linux's numbers. The defaults are those that newer architectures share.
.macro system_calls read=63, write=64, mmap=222, mprotect=226, setitimer=103, rt_sigaction=134, sigaltstack=132, exit_group=94
  .set .Lwrite, \write
  .set .Lmmap, \mmap
  .set .Lexit_group, \exit_group
  .section .rodata
  .balign 8
SystemCalls:
  .dc.a \read, \write, \mmap, \mprotect, \setitimer, \rt_sigaction, \sigaltstack, \exit_group
  .text
.endm

# The same in every run. No byte is zero, and no word is a valid address.
  .section .rodata
  .balign 64
Garbage:
  .set .Lstate, 1
  .rept 8192
    .set .Lstate, (.Lstate * 1664525 + 1013904223) & 0xFFFFFFFF
    .byte 1 + (.Lstate >> 16) % 254
  .endr

# Where callWithGarbage keeps its stack pointer and return address meanwhile,
# and then the stack pointer that it has given the callee.
  .bss
  .balign 8
Saved:
  .zero 24

  .text
  .balign 16
