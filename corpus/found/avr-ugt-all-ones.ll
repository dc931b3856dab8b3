; iselfuzz check avr-ugt-all-ones.ll --target=avr --selector=dag -O0 --args='i64 0'
; expected: i64 -2147483648
; actual:   i64 -4294967296
target datalayout = "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16-a:8"
target triple = "avr"

define i64 @f(i64 %0) addrspace(1) {
  %2 = call addrspace(1) i64 @llvm.umax.i64(i64 %0, i64 -2147483648)
  ret i64 %2
}

declare i64 @llvm.umax.i64(i64, i64) addrspace(1)
