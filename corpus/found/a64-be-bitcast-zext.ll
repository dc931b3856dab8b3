; iselfuzz check a64-be-bitcast-zext.ll --target=aarch64_be:neon --selector=dag -O0 --args='i32 1'
; expected: <8 x i8> <i8 1, i8 1, i8 1, i8 1, i8 1, i8 1, i8 1, i8 0>
; actual:   <8 x i8> <i8 0, i8 1, i8 1, i8 1, i8 1, i8 1, i8 1, i8 1>
target datalayout = "E-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64_be-unknown-linux-gnu"

define <8 x i8> @f(i32 %0) {
  %2 = zext i32 %0 to i64
  %3 = bitcast i64 %2 to <8 x i8>
  %4 = xor <8 x i8> %3, splat (i8 1)
  ret <8 x i8> %4
}
