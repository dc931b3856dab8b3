; iselfuzz check a64-select-fmaxnm-snan.ll --target=aarch64:neon --selector=dag -O0 --args='float 0x7FF4000000000000'
; expected: float 2.000000e+00
; actual:   float 0x7FFC000000000000
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define float @f(float %0) {
  %2 = fcmp ult float %0, 2.000000e+00
  %3 = select i1 %2, float 2.000000e+00, float %0
  ret float %3
}
