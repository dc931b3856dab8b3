; iselfuzz check a64-compress-v1f32.ll --target=aarch64:neon --selector=gisel -O0 --args='<1 x float> <float 1.0>, <1 x i1> <i1 true>'
; expected: <1 x float> <float 1.000000e+00>
; actual:   <1 x float> <float 0.000000e+00>
define <1 x float> @f(<1 x float> %v, <1 x i1> %mask) {
  %r = call <1 x float> @llvm.experimental.vector.compress.v1f32(<1 x float> %v, <1 x i1> %mask, <1 x float> zeroinitializer)
  ret <1 x float> %r
}

declare <1 x float> @llvm.experimental.vector.compress.v1f32(<1 x float>, <1 x i1>, <1 x float>)
