; iselfuzz check a64-be-fcmla-lane.ll --target=aarch64_be:v8.6 --selector=dag -O0 --args='<4 x float> <float 1.0, float 0.0, float 0.0, float 0.0>, <2 x i64> <i64 1065353216, i64 0>'
; expected: <4 x float> <float 0.000000e+00, float 1.000000e+00, float 0.000000e+00, float 0.000000e+00>
; actual:   <4 x float> <float 1.000000e+00, float 0.000000e+00, float 0.000000e+00, float 0.000000e+00>
target datalayout = "E-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64_be-unknown-linux-gnu"

define <4 x float> @f(<4 x float> %0, <2 x i64> %1) {
  %3 = shufflevector <2 x i64> %1, <2 x i64> poison, <2 x i32> zeroinitializer
  %4 = bitcast <2 x i64> %3 to <4 x float>
  %5 = call <4 x float> @llvm.aarch64.neon.vcmla.rot0.v4f32(<4 x float> zeroinitializer, <4 x float> %0, <4 x float> %4)
  ret <4 x float> %5
}

declare <4 x float> @llvm.aarch64.neon.vcmla.rot0.v4f32(<4 x float>, <4 x float>, <4 x float>)
