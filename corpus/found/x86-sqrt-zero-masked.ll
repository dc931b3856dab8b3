; iselfuzz check x86-sqrt-zero-masked.ll --target=x86_64:avx512 --selector=dag -O2 --args='<4 x float> splat (float 4.0), <4 x float> splat (float 9.0), i1 true'
; expected: <4 x float> <float 2.0, float 9.0, float 9.0, float 9.0>
; actual:   <4 x float> <float 3.0, float 4.0, float 4.0, float 4.0>
define <4 x float> @f(<4 x float> %a, <4 x float> %b, i1 %keep) {
  %low = extractelement <4 x float> %a, i64 0
  %root = call float @llvm.sqrt.f32(float %low)
  %masked = select i1 %keep, float %root, float 0.0
  %r = insertelement <4 x float> %b, float %masked, i64 0
  ret <4 x float> %r
}

declare float @llvm.sqrt.f32(float)
