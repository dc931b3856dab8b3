; iselfuzz check x86-rcpss-load-upper-lanes.ll --target=x86_64 --selector=dag -O1
; expected: <4 x float> <float 0x3FEFFE0000000000, float 1.000000e+00, float 1.000000e+00, float 1.000000e+00>
; actual:   <4 x float> <float 0x3FEFFE0000000000, float 0xB83CAAE160000000, float 0xC733DDC820000000, float 0x3A74DE0D00000000>
define <4 x float> @f() #0 {
  %1 = call <4 x float> @llvm.x86.sse.rcp.ss(<4 x float> splat (float 1.000000e+00))
  ret <4 x float> %1
}

declare <4 x float> @llvm.x86.sse.rcp.ss(<4 x float>)

attributes #0 = { optsize }
