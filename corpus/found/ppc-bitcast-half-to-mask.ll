; iselfuzz check ppc-bitcast-half-to-mask.ll --target=ppc64le:pwr8 --selector=dag -O0
; expected: <16 x i1> <i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 true, i1 true, i1 true, i1 true, i1 false, i1 false>
; actual:   <16 x i1> <i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false>
target datalayout = "e-m:e-Fn32-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512"
target triple = "powerpc64le-unknown-linux-gnu"

define <16 x i1> @f() {
  %1 = bitcast half 1.0 to <16 x i1>
  ret <16 x i1> %1
}
