; iselfuzz check a64-select-fcmp-nsz.ll --target=aarch64:neon --selector=dag -O0 --args='double -0.000000e+00'
; expected: double 0.000000e+00
; actual:   double -0.000000e+00
define double @f(double %x) {
  %zero = fcmp nnan nsz oeq double %x, 0.0
  %r = select i1 %zero, double 0.0, double %x
  ret double %r
}
