; The input is found, and the pass named, with no help.
; REQUIRES: llvm-22
; RUN: exits 1 iselfuzz check %s --target x86_64 --json | FileCheck %s

; CHECK: "selector":"dag",{{.*}}"verdict":"pass"
; CHECK: "pass":"instruction-select","selector":"gisel",{{.*}}"verdict":"miscompile"

define i128 @f(i128 %a, i128 %b) {
  %sum = add i128 %a, %b
  ret i128 %sum
}
