// The runner's entry point, and what Entry.h declares. ENTRY_CODE is the path of
// an architecture's entry code.

  .set .Lpointer_size, __SIZEOF_POINTER__
  .include "target/arch/common.s"
  .include ENTRY_CODE

// Hidden, since a case may call all that the runner exports.
.irp name, _start, Garbage, SystemCalls, systemCall, prepareMachine, callWithGarbage, flushInstructions, isDeliberateTrap
  .globl \name
  .hidden \name
.endr

_start:
  call_with runnerMain, Saved
