; iselfuzz check msp430-sub-postinc.ll --target=msp430 --selector=dag -O2
; expected: i16 -13757
; actual:   i16 13757
target datalayout = "e-m:e-p:16:16-i32:16-i64:16-f32:16-f64:16-a:8-n8:16-S16"
target triple = "msp430"

define i16 @f(ptr %0, i16 %1, ptr %2) {
  %4 = load i16, ptr %0
  %5 = getelementptr i16, ptr %0, i16 1
  store ptr %5, ptr %2
  %6 = sub i16 %4, %1
  ret i16 %6
}
