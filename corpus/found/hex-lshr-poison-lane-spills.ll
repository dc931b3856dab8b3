; iselfuzz check hex-lshr-poison-lane-spills.ll --target=hexagon --selector=dag -O0 --args='<4 x i8> <i8 -8, i8 1, i8 0, i8 0>'
; expected: <4 x i8> <i8 poison, i8 0, i8 1, i8 1>
; actual:   <4 x i8> <i8 0, i8 1, i8 1, i8 1>
target datalayout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64-i32:32:32-i16:16:16-i1:8:8-f32:32:32-f64:64:64-v32:32:32-v64:64:64-v512:512:512-v1024:1024:1024-v2048:2048:2048"

define <4 x i8> @f(<4 x i8> %0) {
  %2 = lshr <4 x i8> <i8 1, i8 1, i8 1, i8 1>, %0
  ret <4 x i8> %2
}
