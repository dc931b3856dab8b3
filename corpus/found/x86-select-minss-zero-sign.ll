; iselfuzz check x86-select-minss-zero-sign.ll --target=x86_64 -mattr= --selector=dag -O0 --args='float -0.000000e+00'
; expected: float 0.000000e+00
; actual:   float -0.000000e+00
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define float @f(float %0) {
  %2 = fcmp nnan ninf oge float %0, 0.000000e+00
  %3 = select i1 %2, float 0.000000e+00, float %0
  ret float %3
}
