; iselfuzz check mips-msa-fabs.ll --target=mipsel:msa --selector=dag -O0 --args='<4 x float> <float -1.0, float 0.0, float 0.0, float 0.0>'
; expected: <4 x float> <float 1.000000e+00, float 0.000000e+00, float 0.000000e+00, float 0.000000e+00>
; actual:   <4 x float> <float -1.000000e+00, float 0.000000e+00, float 0.000000e+00, float 0.000000e+00>
target datalayout = "e-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64"
target triple = "mipsel-unknown-linux-gnu"

define <4 x float> @f(<4 x float> %0) {
  %2 = call <4 x float> @llvm.fabs.v4f32(<4 x float> %0)
  ret <4 x float> %2
}

declare <4 x float> @llvm.fabs.v4f32(<4 x float>)
