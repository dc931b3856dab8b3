; iselfuzz check a64-v3f32-stack-argument.ll --target=aarch64:neon --selector=dag -O0
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define float @f(float %0, float %1, float %2, float %3, float %4, float %5, float %6, float %7, <3 x float> %8) {
  %10 = extractelement <3 x float> %8, i64 0
  ret float %10
}
