; iselfuzz check avr-ashr-undef-sbc.ll --target=avr --selector=dag -O1 --args='i32 0, i32 -1'
; expected: i32 0
; actual:   i32 33554430
target datalayout = "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16-a:8"
target triple = "avr"

define i32 @f(i32 %0, i32 %1) addrspace(1) {
  %3 = ashr i32 %0, 23
  %4 = lshr i32 %3, 7
  ret i32 %4
}
