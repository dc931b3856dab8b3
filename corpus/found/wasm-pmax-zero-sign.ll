; iselfuzz check wasm-pmax-zero-sign.ll --target=wasm32:simd128 --selector=dag -O0 --args='<4 x float> zeroinitializer, <4 x float> <float -0.0, float 0.0, float 0.0, float 0.0>'
; expected: <4 x float> <float -0.000000e+00, float 0.000000e+00, float 0.000000e+00, float 0.000000e+00>
; actual:   <4 x float> <float 0.000000e+00, float 0.000000e+00, float 0.000000e+00, float 0.000000e+00>
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-unknown"

define <4 x float> @f(<4 x float> %0, <4 x float> %1) {
  %3 = fcmp oge <4 x float> %1, %0
  %4 = select <4 x i1> %3, <4 x float> %1, <4 x float> %0
  ret <4 x float> %4
}
