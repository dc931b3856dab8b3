; iselfuzz check rv-branch-fcmp-false.ll --target=riscv64:gc --selector=gisel -O0
; expected: i8 0
; actual:   i8 1
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define i8 @f(float %a0, float %a1, i1 %a2) {
  %1 = fcmp false float %a0, %a1
  %2 = and i1 %a2, %1
  br i1 %2, label %3, label %4

3:
  br label %4

4:
  %5 = phi i8 [ 1, %3 ], [ 0, %0 ]
  ret i8 %5
}
