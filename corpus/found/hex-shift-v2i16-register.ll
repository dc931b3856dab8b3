; iselfuzz check hex-shift-v2i16-register.ll --target=hexagon --selector=dag -O0 --args='i16 0, <2 x i16> <i16 1, i16 1>'
; expected: <2 x i16> <i16 1, i16 1>
; actual:   <2 x i16> <i16 0, i16 0>
target datalayout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64-i32:32:32-i16:16:16-i1:8:8-f32:32:32-f64:64:64-v32:32:32-v64:64:64-v512:512:512-v1024:1024:1024-v2048:2048:2048"

define <2 x i16> @f(i16 %0, <2 x i16> %1) {
  %3 = insertelement <2 x i16> poison, i16 %0, i64 0
  %4 = shufflevector <2 x i16> %3, <2 x i16> poison, <2 x i32> zeroinitializer
  %5 = lshr <2 x i16> %1, %4
  ret <2 x i16> %5
}
