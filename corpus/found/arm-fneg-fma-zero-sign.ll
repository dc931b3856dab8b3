; iselfuzz check arm-fneg-fma-zero-sign.ll --target=armeb:thumb --selector=dag -O0 --args='double 0.0, double -1.0, double 0.0'
; expected: double -0.000000e+00
; actual:   double 0.000000e+00
target datalayout = "E-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armeb-unknown-linux-gnueabi"

define double @f(double %0, double %1, double %2) {
  %4 = call double @llvm.fma.f64(double %0, double %1, double %2)
  %5 = fneg double %4
  ret double %5
}
