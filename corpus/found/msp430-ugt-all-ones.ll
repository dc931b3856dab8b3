; iselfuzz check msp430-ugt-all-ones.ll --target=msp430 --selector=dag -O0 --args='i16 0'
; expected: i16 0
; actual:   i16 1
target datalayout = "e-m:e-p:16:16-i32:16-i64:16-f32:16-f64:16-a:8-n8:16-S16"
target triple = "msp430"

define i16 @f(i16 %0) {
  %2 = icmp ugt i16 %0, -1
  br i1 %2, label %3, label %4

3:
  ret i16 1

4:
  ret i16 0
}
