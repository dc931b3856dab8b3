; iselfuzz check sparc-bitcast-i7-big-endian.ll --target=sparc:v8 --selector=dag -O0 --args='i7 1, <7 x i1> <i1 1, i1 1, i1 1, i1 1, i1 1, i1 1, i1 1>'
; expected: <7 x i1> <i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 true>
; actual:   <7 x i1> <i1 true, i1 false, i1 false, i1 false, i1 true, i1 false, i1 false>
target datalayout = "E-m:e-p:32:32-i64:64-i128:128-f128:64-n32-S64"
target triple = "sparc-unknown-linux-gnu"

define <7 x i1> @f(i7 %0, <7 x i1> %1) {
  %3 = bitcast i7 %0 to <7 x i1>
  %4 = and <7 x i1> %3, %1
  ret <7 x i1> %4
}
