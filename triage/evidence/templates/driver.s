# A whole program for Linux, with no C library. Its steps are at the end, written
# with these macros:
#
#   map ADDRESS, SIZE         maps zeros at a fixed address
#   put ADDRESS, LABEL, SIZE  copies bytes there
#   invoke F, A, B, STACK     calls F(A, B) with garbage in the other registers
#   show ADDRESS, SIZE        writes bytes to standard output
#   show_at POINTER, SIZE     the same, for the address stored at POINTER
#   quit                      exits with status 0

# Calls `function` with the address of `words`, which get the label 9.
.macro step function, words:vararg
  .data
  .balign 8
9:
  .dc.a \words
  .text
  call_with \function, 9b
.endm

.macro map address, size
  step systemCall, .Lmmap, \address, \size, 3, 0x4032, -1, 0
.endm

.macro put address, label, size
  step copyBytes, \address, \label, \size
.endm

.macro invoke caller, a, b, stack
  step prepareMachine, \a, \b, \caller, \stack, 0
  call_with callWithGarbage, 9b
.endm

.macro show address, size
  step systemCall, .Lwrite, 1, \address, \size, 0, 0, 0
.endm

# The first step fills in the address among the words of the second.
.macro show_at pointer, size
  put 9f+2*.Lpointer_size, \pointer, .Lpointer_size
  show 0, \size
.endm

.macro quit
  step systemCall, .Lexit_group, 0, 0, 0, 0, 0, 0
.endm
