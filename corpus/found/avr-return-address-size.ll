; iselfuzz check avr-return-address-size.ll --target=avr --selector=dag -mcpu=atmega2560 -O2 --function=f --args='i16 1'
; expected: i16 1
; actual:   i16 387
target datalayout = "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16-a:8"
target triple = "avr"

define i16 @f(i16 %0) addrspace(1) {
  %2 = call addrspace(1) i16 @g(i64 0, i64 0, i16 0, i16 %0)
  ret i16 %2
}

define i16 @g(i64 %0, i64 %1, i16 %2, i16 %3) addrspace(1) {
  ret i16 %3
}
