; iselfuzz check avr-add-carry.ll --target=avr --selector=dag -O2 --args='i128 0'
; expected: i128 1
; actual:   i128 65537
target datalayout = "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16-a:8"
target triple = "avr"

define i128 @f(i128 %0) addrspace(1) {
  %2 = add i128 %0, 1
  ret i128 %2
}
