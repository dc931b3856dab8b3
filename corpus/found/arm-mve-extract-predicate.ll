; iselfuzz check arm-mve-extract-predicate.ll --target=thumbv8m:mve.fp --selector=dag -O0 --args='i16 8192, i32 13'
; expected: i1 true
; actual:   i1 false
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv8.1m.main-unknown-none-eabihf"

define i1 @f(i16 %0, i32 %1) {
  %3 = bitcast i16 %0 to <16 x i1>
  %4 = extractelement <16 x i1> %3, i32 %1
  ret i1 %4
}
