; iselfuzz check msp430-zext-select.ll --target=msp430 --selector=dag -O1 --args='i1 true, i8 0, i8 0'
; expected: i16 0
; actual:   i16 -13056
target datalayout = "e-m:e-p:16:16-i32:16-i64:16-f32:16-f64:16-a:8-n8:16-S16"
target triple = "msp430"

define i16 @f(i1 %0, i8 %1, i8 %2) {
  %4 = select i1 %0, i8 %2, i8 %1
  %5 = zext i8 %4 to i16
  ret i16 %5
}
