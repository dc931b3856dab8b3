; iselfuzz check wasm-lshr-lane-high-bits.ll --target=wasm32:simd128 --selector=dag -O0 --args='<2 x i8> <i8 0, i8 1>'
; expected: <2 x i8> <i8 -1, i8 127>
; actual:   <2 x i8> <i8 -1, i8 -1>
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-unknown"

define <2 x i8> @f(<2 x i8> %0) {
  %2 = lshr <2 x i8> <i8 -1, i8 -1>, %0
  ret <2 x i8> %2
}
