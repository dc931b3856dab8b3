; iselfuzz check arm-mve-insert-predicate.ll --target=thumbv8m:mve.fp --selector=dag -O0 --args='i1 true, i32 1'
; expected: <4 x i32> <i32 0, i32 1, i32 0, i32 0>
; actual:   <4 x i32> <i32 1, i32 0, i32 0, i32 0>
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv8.1m.main-unknown-none-eabihf"

define <4 x i32> @f(i1 %0, i32 %1) {
  %3 = insertelement <4 x i1> zeroinitializer, i1 %0, i32 %1
  %4 = zext <4 x i1> %3 to <4 x i32>
  ret <4 x i32> %4
}
