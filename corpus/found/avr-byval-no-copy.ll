; iselfuzz check avr-byval-no-copy.ll --target=avr --selector=dag -O2
; expected: at argument 1 + 0: f7 51
; actual:   at argument 1 + 0: 01 00
target datalayout = "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16-a:8"
target triple = "avr"

define void @f(ptr byval(i16) %0) addrspace(1) {
  store volatile i16 1, ptr %0
  ret void
}
