; iselfuzz check ppc-sitofp-byte-lane-sign.ll --target=ppc64le:pwr9 --selector=dag -O0 --args='<16 x i8> splat (i8 -1)'
; expected: float -1.000000e+00
; actual:   float 2.550000e+02
define float @f(<16 x i8> %v) {
  %lane = extractelement <16 x i8> %v, i64 0
  %r = sitofp i8 %lane to float
  ret float %r
}
