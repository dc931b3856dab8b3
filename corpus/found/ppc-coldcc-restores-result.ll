; iselfuzz check ppc-coldcc-restores-result.ll --target=ppc64le:pwr10 --selector=dag -O0 --function=f --args='double 1.0'
; expected: double 1.000000e+00
; actual:   double 0.000000e+00
target datalayout = "e-m:e-Fn32-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512"
target triple = "powerpc64le-unknown-linux-gnu"

define double @f(double %x) {
  %r = call coldcc double @second(double 0.0, double %x)
  ret double %r
}

define coldcc double @second(double %a, double %b) {
  ret double %b
}
