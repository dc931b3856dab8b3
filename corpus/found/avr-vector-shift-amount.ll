; iselfuzz check avr-vector-shift-amount.ll --target=avr --selector=dag -O2 --args='<2 x i8> <i8 0, i8 1>'
; expected: <2 x i8> <i8 0, i8 32>
; actual:   <2 x i8> <i8 0, i8 4>
target datalayout = "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16-a:8"
target triple = "avr"

define <2 x i8> @f(<2 x i8> %0) addrspace(1) {
  %2 = shl <2 x i8> %0, <i8 2, i8 5>
  ret <2 x i8> %2
}
