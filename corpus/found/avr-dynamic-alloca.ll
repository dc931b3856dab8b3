; iselfuzz check avr-dynamic-alloca.ll --function=f --target=avr --selector=dag -O0 --args='i16 1, i8 77'
; expected: i8 77
; actual:   i8 116
target datalayout = "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16-a:8"
target triple = "avr"

define i8 @f(i16 %0, i8 %1) addrspace(1) {
  %3 = alloca i8, i16 %0
  store i8 %1, ptr %3
  %4 = call addrspace(1) i8 @read(ptr %3)
  ret i8 %4
}

define internal i8 @read(ptr %0) addrspace(1) {
  %2 = load i8, ptr %0
  ret i8 %2
}
