; iselfuzz check msp430-fcmp-nan.ll --target=msp430 --selector=dag -O2 --args='float 0x7FF8000000000000'
; expected: i1 false
; actual:   i1 true
target datalayout = "e-m:e-p:16:16-i32:16-i64:16-f32:16-f64:16-a:8-n8:16-S16"
target triple = "msp430"

define i1 @f(float %0) {
  %2 = fcmp ole float %0, 0.000000e+00
  ret i1 %2
}
