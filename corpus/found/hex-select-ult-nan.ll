; iselfuzz check hex-select-ult-nan.ll --target=hexagon --selector=dag -O0 --args='double 0.0, double 0x7FF8000000000000'
; expected: double 0.000000e+00
; actual:   double 1.000000e+00
target datalayout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64-i32:32:32-i16:16:16-i1:8:8-f32:32:32-f64:64:64-v32:32:32-v64:64:64-v512:512:512-v1024:1024:1024-v2048:2048:2048"

define double @f(double %0, double %1) {
  %3 = fcmp ult double %0, %1
  %4 = select i1 %3, double 0.000000e+00, double 1.000000e+00
  ret double %4
}
