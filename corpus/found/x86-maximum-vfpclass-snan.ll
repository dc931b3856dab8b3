; iselfuzz check x86-maximum-vfpclass-snan.ll --target=x86_64:avx512 --selector=dag -O0 --args='float 0x7FF4000000000000, i8 0'
; expected: float 0x7FF8000000000000 /* or another NaN */
; actual:   float 0.000000e+00
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define float @f(float %0, i8 %1) {
  %3 = uitofp i8 %1 to float
  %4 = call float @llvm.maximum.f32(float %3, float %0)
  ret float %4
}

declare float @llvm.maximum.f32(float, float)
