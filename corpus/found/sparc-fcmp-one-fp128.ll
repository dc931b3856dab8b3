; iselfuzz check sparc-fcmp-one-fp128.ll --target=sparc64:v9 --selector=dag -O0 --args='fp128 0xL00000000000000007FFF800000000000'
; expected: i1 false
; actual:   i1 true
target datalayout = "E-m:e-i64:64-i128:128-n32:64-S128"
target triple = "sparc64-unknown-linux-gnu"

define i1 @f(fp128 %0) {
  %2 = fcmp one fp128 %0, 0xL00000000000000000000000000000000
  ret i1 %2
}
