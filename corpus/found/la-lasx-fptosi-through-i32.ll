; iselfuzz check la-lasx-fptosi-through-i32.ll --target=loongarch64:lasx --selector=dag -O0 --args='<4 x float> <float 4294967296.0, float 0.0, float 0.0, float 0.0>'
; expected: <4 x i64> <i64 4294967296, i64 0, i64 0, i64 0>
; actual:   <4 x i64> <i64 2147483647, i64 0, i64 0, i64 0>
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "loongarch64-unknown-linux-gnu"

define <4 x i64> @f(<4 x float> %x) {
  %r = fptosi <4 x float> %x to <4 x i64>
  ret <4 x i64> %r
}
