# A whole program for Linux, with no C library. Its steps are at the end, written
# with these macros:
#
#   prepare                   sets up what the C library would
#   map ADDRESS, SIZE         maps zeros at a fixed address
#   put ADDRESS, LABEL, SIZE  copies bytes there
#   invoke F, A, B, STACK     calls F(A, B) with garbage in the other registers
#   show ADDRESS, SIZE        writes bytes to standard output
#   show_at POINTER, SIZE     the same, for the address stored at POINTER
#   quit                      exits with status 0

  .section .rodata
  .balign 64
garbage:
  .set .Lstate, 1
  .rept 8192
    .set .Lstate, (.Lstate * 1664525 + 1013904223) & 0xFFFFFFFF
    .byte 1 + (.Lstate >> 16) % 254
  .endr

