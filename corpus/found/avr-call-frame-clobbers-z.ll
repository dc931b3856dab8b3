; iselfuzz check avr-call-frame-clobbers-z.ll --target=avr --selector=dag -O1 --function=f --args='i64 -1, i64 0'
; expected: i64 -1
; actual:   i64 3375729395690897407
target datalayout = "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16-a:8"
target triple = "avr"

define i64 @f(i64 %x, i64 %y) addrspace(1) {
  %r = call addrspace(1) i64 @g(i64 0, i64 %x, i64 %y)
  ret i64 %r
}

define i64 @g(i64 %a, i64 %b, i64 %c) addrspace(1) {
  ret i64 %b
}
