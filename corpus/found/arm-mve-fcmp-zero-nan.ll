; iselfuzz check arm-mve-fcmp-zero-nan.ll --target=thumbv8m:mve.fp --selector=dag -O0 --args='<4 x float> splat (float 0x7FF8000000000000)'
; expected: <4 x i32> <i32 0, i32 0, i32 0, i32 0>
; actual:   <4 x i32> <i32 -1, i32 -1, i32 -1, i32 -1>
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv8.1m.main-unknown-none-eabihf"

define <4 x i32> @f(<4 x float> %0) {
  %2 = fcmp ole <4 x float> %0, zeroinitializer
  %3 = sext <4 x i1> %2 to <4 x i32>
  ret <4 x i32> %3
}
