; iselfuzz check avr-lrint-i64.ll --target=avr --selector=dag -O2 --args='float 0.0'
; expected: i64 0
; actual:   i64 2633289642
target datalayout = "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16-a:8"
target triple = "avr"

define i64 @f(float %0) addrspace(1) {
  %2 = call addrspace(1) i64 @llvm.lrint.i64.f32(float %0)
  ret i64 %2
}

declare i64 @llvm.lrint.i64.f32(float) addrspace(1)
