; An i127 travels in memory. GlobalISel's caller clears its last bit and its
; callee relies on that, while SelectionDAG's caller leaves the bit as it is.

; REQUIRES: llvm-22 || llvm-23
; RUN: iselfuzz check %s --target riscv32:i --selector gisel -O0 | FileCheck %s

; CHECK: gisel: pass

define i127 @f(i127 %a, i127 %b) {
  %larger = call i127 @llvm.umax.i127(i127 %a, i127 %b)
  ret i127 %larger
}
