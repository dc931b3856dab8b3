; iselfuzz check a64-be-umull-uzp1.ll --target=aarch64_be:neon --selector=dag -O0 --args='<8 x i8> <i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 1, i8 0>'
; expected: <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 1, i32 0>
; actual:   <8 x i32> zeroinitializer
target datalayout = "E-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64_be-unknown-linux-gnu"

define <8 x i32> @f(<8 x i8> %0) {
  %2 = zext <8 x i8> %0 to <8 x i32>
  %3 = call <8 x i32> @llvm.umax.v8i32(<8 x i32> splat (i32 1), <8 x i32> %2)
  %4 = mul <8 x i32> %3, %2
  ret <8 x i32> %4
}

declare <8 x i32> @llvm.umax.v8i32(<8 x i32>, <8 x i32>)
