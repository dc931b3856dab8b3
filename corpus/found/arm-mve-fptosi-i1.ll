; iselfuzz check arm-mve-fptosi-i1.ll --target=thumbv8m:mve.fp --selector=dag -O0 --args='<4 x float> splat (float -0.5)'
; expected: <4 x i32> <i32 0, i32 0, i32 0, i32 0>
; actual:   <4 x i32> <i32 1, i32 2, i32 3, i32 4>
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv8.1m.main-unknown-none-eabihf"

define <4 x i32> @f(<4 x float> %x) {
  %bit = fptosi <4 x float> %x to <4 x i1>
  %r = select <4 x i1> %bit, <4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i32> zeroinitializer
  ret <4 x i32> %r
}
