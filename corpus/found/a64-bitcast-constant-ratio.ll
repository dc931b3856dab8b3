; iselfuzz check a64-bitcast-constant-ratio.ll --target=aarch64:neon --selector=dag -O0
; expected: <6 x i64> <i64 1, i64 4294967296, i64 0, i64 1, i64 4294967296, i64 0>
; actual:   <6 x i64> <i64 1, i64 1, i64 1, i64 1, i64 0, i64 0>
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define <6 x i64> @f() {
  %1 = bitcast <4 x i96> splat (i96 1) to <6 x i64>
  ret <6 x i64> %1
}
