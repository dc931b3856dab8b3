; iselfuzz check x86-maximumnum-vfpclass-nan.ll --target=x86_64:avx512 --selector=dag -O0 --args='float 0.000000e+00, float 0x7FF8000000000000'
; expected: float 0.000000e+00
; actual:   float 0x7FF8000000000000
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define float @f(float nofpclass(nan inf) %0, float %1) {
  %3 = call float @llvm.maximumnum.f32(float %1, float %0)
  ret float %3
}

declare float @llvm.maximumnum.f32(float, float)
