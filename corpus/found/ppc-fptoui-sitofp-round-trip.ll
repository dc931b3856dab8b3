; iselfuzz check ppc-fptoui-sitofp-round-trip.ll --target=ppc64:pwr8 --selector=dag -O0 --args='float 255.0'
; expected: float -1.000000e+00
; actual:   float 2.550000e+02
define float @f(float %x) {
  %i = fptoui float %x to i8
  %r = sitofp i8 %i to float
  ret float %r
}
