; iselfuzz check a64-be-concat-truncates.ll --target=aarch64_be:neon --selector=dag -O0 --args='<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i32> <i32 5, i32 6, i32 7, i32 8>'
; expected: <8 x i8> <i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7, i8 8>
; actual:   <8 x i8> zeroinitializer
target datalayout = "E-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64_be-unknown-linux-gnu"

define <8 x i8> @f(<4 x i32> %0, <4 x i32> %1) {
  %3 = trunc <4 x i32> %0 to <4 x i8>
  %4 = trunc <4 x i32> %1 to <4 x i8>
  %5 = shufflevector <4 x i8> %3, <4 x i8> %4, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  ret <8 x i8> %5
}
