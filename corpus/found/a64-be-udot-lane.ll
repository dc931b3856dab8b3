; iselfuzz check a64-be-udot-lane.ll --target=aarch64_be:v8.6 --selector=dag -O0 --args='<8 x i8> <i8 1, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0>, <4 x i32> <i32 16909060, i32 0, i32 0, i32 0>'
; expected: <2 x i32> <i32 1, i32 0>
; actual:   <2 x i32> <i32 4, i32 0>
target datalayout = "E-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64_be-unknown-linux-gnu"

define <2 x i32> @f(<8 x i8> %0, <4 x i32> %1) {
  %3 = shufflevector <4 x i32> %1, <4 x i32> poison, <2 x i32> zeroinitializer
  %4 = bitcast <2 x i32> %3 to <8 x i8>
  %5 = call <2 x i32> @llvm.aarch64.neon.udot.v2i32.v8i8(<2 x i32> zeroinitializer, <8 x i8> %0, <8 x i8> %4)
  ret <2 x i32> %5
}

declare <2 x i32> @llvm.aarch64.neon.udot.v2i32.v8i8(<2 x i32>, <8 x i8>, <8 x i8>)
