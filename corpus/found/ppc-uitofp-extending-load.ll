; iselfuzz check ppc-uitofp-extending-load.ll --target=ppc64le:pwr9 --selector=dag -O0 --args='ptr 0x8010000; 0x8010000 = [x0001]'
; expected: float 0.000000e+00
; actual:   float 2.560000e+02
define float @f(ptr %p) {
  %byte = load i8, ptr %p, align 1
  %wide = zext i8 %byte to i16
  %r = uitofp i16 %wide to float
  ret float %r
}
