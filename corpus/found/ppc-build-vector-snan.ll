; iselfuzz check ppc-build-vector-snan.ll --target=ppc64le:pwr9 --selector=dag -O0 --args='float 0x7FF4000000000000, float 0.0, float 0.0, float 0.0'
; expected: <4 x float> <float 0x7FF4000000000000, float 0.000000e+00, float 0.000000e+00, float 0.000000e+00>
; actual:   <4 x float> <float 0x7FFC000000000000, float 0.000000e+00, float 0.000000e+00, float 0.000000e+00>
target datalayout = "e-m:e-Fn32-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512"
target triple = "powerpc64le-unknown-linux-gnu"

define <4 x float> @f(float %0, float %1, float %2, float %3) {
  %5 = insertelement <4 x float> poison, float %0, i32 0
  %6 = insertelement <4 x float> %5, float %1, i32 1
  %7 = insertelement <4 x float> %6, float %2, i32 2
  %8 = insertelement <4 x float> %7, float %3, i32 3
  ret <4 x float> %8
}
