; iselfuzz check ppc-sitofp-i1.ll --target=ppc:g3 --selector=dag -O2 --args='i1 true'
; expected: float -1.000000e+00
; actual:   float 1.000000e+00
target datalayout = "E-m:e-p:32:32-Fn32-i64:64-n32"
target triple = "powerpc-unknown-linux-gnu"

define float @f(i1 %0) {
  %2 = sitofp i1 %0 to float
  ret float %2
}
