; iselfuzz check ppc-xxeval-all-equal.ll --target=ppc64:pwr10 --selector=dag -O0 --args='<2 x i64> <i64 0, i64 1>, <2 x i64> <i64 0, i64 1>, <2 x i64> <i64 0, i64 0>'
; expected: <2 x i64> <i64 -1, i64 -2>
; actual:   <2 x i64> <i64 -1, i64 -1>
target datalayout = "E-m:e-Fn32-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512"

define <2 x i64> @f(<2 x i64> %0, <2 x i64> %1, <2 x i64> %2) {
  %4 = or <2 x i64> %1, %0
  %5 = or <2 x i64> %4, %2
  %6 = xor <2 x i64> %5, <i64 -1, i64 -1>
  %7 = and <2 x i64> %1, %2
  %8 = and <2 x i64> %7, %0
  %9 = or <2 x i64> %8, %6
  ret <2 x i64> %9
}
