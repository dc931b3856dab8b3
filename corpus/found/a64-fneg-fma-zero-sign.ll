; iselfuzz check a64-fneg-fma-zero-sign.ll --target=aarch64:neon --selector=dag -O0 --args='float -0.000000e+00, float 0.000000e+00'
; expected: float -0.000000e+00
; actual:   float 0.000000e+00
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define float @f(float %0, float %1) {
  %3 = call float @llvm.fma.f32(float %0, float %1, float 0.000000e+00)
  %4 = fneg float %3
  ret float %4
}

declare float @llvm.fma.f32(float, float, float)
