; iselfuzz check sparc-bitcast-padding-big-endian.ll --target=sparc:v8 --selector=dag -O0 --args='<5 x i3> <i3 0, i3 0, i3 0, i3 0, i3 1>'
; expected: <3 x i5> <i5 0, i5 0, i5 1>
; actual:   <3 x i5> <i5 0, i5 0, i5 -16>
target datalayout = "E-m:e-p:32:32-i64:64-i128:128-f128:64-n32-S64"
target triple = "sparc-unknown-linux-gnu"

define <3 x i5> @f(<5 x i3> %0) {
  %2 = bitcast <5 x i3> %0 to <3 x i5>
  ret <3 x i5> %2
}
