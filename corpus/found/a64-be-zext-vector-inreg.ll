; iselfuzz check a64-be-zext-vector-inreg.ll --target=aarch64_be:neon --selector=dag -O0 --args='i8 1'
; expected: <1 x i16> <i16 1>
; actual:   <1 x i16> <i16 256>
target datalayout = "E-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64_be-unknown-linux-gnu"

define <1 x i16> @f(i8 %0) {
  %2 = zext i8 %0 to i16
  %.splatinsert1 = insertelement <1 x i16> poison, i16 %2, i64 0
  %3 = add <1 x i16> splat (i16 1), %.splatinsert1
  %4 = ashr <1 x i16> %3, splat (i16 1)
  ret <1 x i16> %4
}
