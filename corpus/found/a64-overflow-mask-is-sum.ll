; iselfuzz check a64-overflow-mask-is-sum.ll --target=aarch64:neon --selector=dag -O0 --args='<2 x i32> <i32 0, i32 0>, <2 x i32> <i32 0, i32 -1>'
; expected: <2 x float> <float 0.000000e+00, float 0.000000e+00>
; actual:   <2 x float> <float 0.000000e+00, float -1.000000e+01>
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

@g0 = global <2 x float> splat (float -1.000000e+01), align 8

define <2 x float> @f(<2 x i32> %0, <2 x i32> %1) {
  %3 = call { <2 x i32>, <2 x i1> } @llvm.sadd.with.overflow.v2i32(<2 x i32> %1, <2 x i32> %0)
  %4 = extractvalue { <2 x i32>, <2 x i1> } %3, 1
  %5 = call <2 x float> @llvm.masked.load.v2f32.p0(ptr @g0, <2 x i1> %4, <2 x float> zeroinitializer)
  ret <2 x float> %5
}

declare { <2 x i32>, <2 x i1> } @llvm.sadd.with.overflow.v2i32(<2 x i32>, <2 x i32>)

declare <2 x float> @llvm.masked.load.v2f32.p0(ptr, <2 x i1>, <2 x float>)
