; A fault of the legalizer is narrowed down to one step: here not that of the
; bitreverse, but that of the byte swap which it is lowered to.
; REQUIRES: llvm-22
; RUN: exits 1 iselfuzz check %s --target riscv64 --selector gisel | FileCheck %s

; CHECK: pass: legalizer
; CHECK: culprit: G_BSWAP Lower s64

define i64 @f(i64 %a) {
  %r = call i64 @llvm.bitreverse.i64(i64 %a)
  ret i64 %r
}
