; iselfuzz check rv-select-fmin-zero-sign.ll --target=riscv64 -mattr=+v --selector=dag -O0 --args='float 0.000000e+00'
; expected: float 0.000000e+00
; actual:   float -0.000000e+00
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define float @f(float %0) {
  %2 = fcmp ugt float %0, -0.000000e+00
  %3 = select i1 %2, float -0.000000e+00, float %0
  ret float %3
}
