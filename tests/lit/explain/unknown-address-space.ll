; Neither selector has a load from this address space.
; REQUIRES: llvm-22
; RUN: exits 1 iselfuzz check %s --selector dag --target amdgcn \
; RUN:   | FileCheck %s --check-prefix=DAG
; RUN: exits 1 iselfuzz check %s --selector gisel --target amdgcn \
; RUN:   | FileCheck %s --check-prefix=GISEL

; DAG: Cannot select: t0: i32,ch = load
; DAG: In the case: %value = load i32, ptr addrspace(99) %p
; DAG: result 0: i32, class VGPR_32
; DAG: memory: i32 in address space 99, align 4
; DAG: The operation action for load is Legal on i32.
; DAG: -> DS_READ_B32
; DAG-NEXT: fails: predicate {{[0-9]+}} on the node wants address space 3, not 99
; DAG: The node's operands:

; GISEL: In the case: %value = load i32, ptr addrspace(99) %p
; GISEL: G_LOAD {s32, p99}

define i32 @f(ptr addrspace(99) %p) {
  %value = load i32, ptr addrspace(99) %p
  ret i32 %value
}
