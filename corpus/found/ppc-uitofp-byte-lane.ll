; iselfuzz check ppc-uitofp-byte-lane.ll --target=ppc64:pwr9 --selector=dag -O0 --args='<16 x i8> <i8 0, i8 1, i8 2, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0>'
; expected: float 1.000000e+00
; actual:   float 2.000000e+00
target datalayout = "E-m:e-Fn32-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512"

define float @f(<16 x i8> %0) {
  %2 = extractelement <16 x i8> %0, i64 1
  %3 = uitofp i8 %2 to float
  ret float %3
}
