; iselfuzz check a64-branch-fcmp-true.ll --target=aarch64:neon --selector=gisel -O0 --args='float 0.000000e+00, i8 1, i1 true, float 0.000000e+00'
; expected: i8 1
; actual:   i8 0
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define i8 @f(float %a0, i8 %a1, i1 %a2, float %a3) {
  %1 = fcmp true float %a3, %a0
  %2 = and i1 %a2, %1
  br i1 %2, label %3, label %4

3:                                                ; preds = %0
  br label %4

4:                                                ; preds = %3, %0
  %5 = phi i8 [ %a1, %3 ], [ 0, %0 ]
  ret i8 %5
}
