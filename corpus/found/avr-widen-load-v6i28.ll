; iselfuzz check avr-widen-load-v6i28.ll --target=avr --selector=dag -O0
; expected: at argument 2 + 4: 97 a5 75 32 e3 13 02 6c b8 cf 2e b2 a3 11 b2 d7 b5
; actual:   at argument 2 + 4: 7a 59 5a 77 32 e3 33 21 c0 86 bb cf 2e b2 3b 1a 21
target datalayout = "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16-a:8"
target triple = "avr"

define void @f(ptr %0, ptr %1) addrspace(1) {
  %3 = load <6 x i28>, ptr %0, align 32
  store <6 x i28> %3, ptr %1, align 32
  ret void
}
