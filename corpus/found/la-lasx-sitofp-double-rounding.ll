; iselfuzz check la-lasx-sitofp-double-rounding.ll --target=loongarch64:lasx --selector=dag -O0 --args='<4 x i64> <i64 0x1000001000000001, i64 0, i64 0, i64 0>'
; expected: <4 x float> <float 0x43B0000020000000, float 0.000000e+00, float 0.000000e+00, float 0.000000e+00>
; actual:   <4 x float> <float 0x43B0000000000000, float 0.000000e+00, float 0.000000e+00, float 0.000000e+00>
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "loongarch64-unknown-linux-gnu"

define <4 x float> @f(<4 x i64> %x) {
  %r = sitofp <4 x i64> %x to <4 x float>
  ret <4 x float> %r
}
