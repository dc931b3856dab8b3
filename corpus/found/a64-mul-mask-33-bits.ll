; iselfuzz check a64-mul-mask-33-bits.ll --target=aarch64:neon --selector=dag -O0 --args='i64 4294967296, i64 4294967296, <2 x i64> splat (i64 1)'
; expected: <2 x i64> <i64 4294967296, i64 4294967296>
; actual:   <2 x i64> <i64 0, i64 0>
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define <2 x i64> @f(i64 %0, i64 %1, <2 x i64> %2) {
  %4 = and i64 %0, 8589934591
  %5 = and i64 %1, 8589934591
  %6 = insertelement <2 x i64> poison, i64 %4, i64 0
  %7 = insertelement <2 x i64> %6, i64 %5, i64 1
  %8 = mul <2 x i64> %7, %2
  ret <2 x i64> %8
}
