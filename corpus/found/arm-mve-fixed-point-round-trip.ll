; iselfuzz check arm-mve-fixed-point-round-trip.ll --target=thumbv8m:mve.fp --selector=dag -O0 --args='<4 x i32> <i32 1, i32 2, i32 3, i32 4>'
; expected: <4 x i32> <i32 16, i32 32, i32 48, i32 64>
; actual:   <4 x i32> zeroinitializer
define <4 x i32> @f(<4 x i32> %x) {
  %float = sitofp <4 x i32> %x to <4 x float>
  %scaled = fmul <4 x float> %float, <float 16.0, float 16.0, float 16.0, float 16.0>
  %r = fptosi <4 x float> %scaled to <4 x i32>
  ret <4 x i32> %r
}
