; iselfuzz check ppc-rotate-v1i128.ll --target=ppc64:pwr8 --selector=dag -O0 --args='<2 x i128> <i128 0, i128 1>'
; expected: <2 x i128> <i128 0, i128 -170141183460469231731687303715884105728>
; actual:   <2 x i128> <i128 0, i128 1>
target datalayout = "E-m:e-Fn32-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512"

define <2 x i128> @f(<2 x i128> %0) {
  %2 = call <2 x i128> @llvm.fshr.v2i128(<2 x i128> %0, <2 x i128> %0, <2 x i128> <i128 1, i128 1>)
  ret <2 x i128> %2
}

declare <2 x i128> @llvm.fshr.v2i128(<2 x i128>, <2 x i128>, <2 x i128>)
