; iselfuzz check ppc-maximumnum-integer-compare.ll --target=ppc:altivec --selector=dag -O0 --args='<4 x float> splat (float -1.0), <4 x float> splat (float -2.0)'
; expected: <4 x float> <float -1.000000e+00, float -1.000000e+00, float -1.000000e+00, float -1.000000e+00>
; actual:   <4 x float> <float -2.000000e+00, float -2.000000e+00, float -2.000000e+00, float -2.000000e+00>
target datalayout = "E-m:e-p:32:32-Fn32-i64:64-n32"
target triple = "powerpc-unknown-linux-gnu"

define <4 x float> @f(<4 x float> %0, <4 x float> %1) {
  %3 = call <4 x float> @llvm.maximumnum.v4f32(<4 x float> %0, <4 x float> %1)
  ret <4 x float> %3
}
