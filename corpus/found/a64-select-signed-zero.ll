; iselfuzz check a64-select-signed-zero.ll --target=aarch64:neon --selector=gisel -O1 --args='float -0.000000e+00'
; expected: float -0.000000e+00
; actual:   float 0.000000e+00
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define float @f(float %0) {
  %2 = fcmp uge float %0, 0.000000e+00
  %3 = select i1 %2, float %0, float 0.000000e+00
  ret float %3
}
