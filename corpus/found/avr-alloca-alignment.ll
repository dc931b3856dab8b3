; iselfuzz check avr-alloca-alignment.ll --target=avr --selector=dag -O2
; expected: ptr null /* bits 0xFFF0 unspecified */
; actual:   ptr inttoptr (i16 12013 to ptr)
target datalayout = "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16-a:8"
target triple = "avr"

define ptr @f() addrspace(1) {
  %1 = alloca i8, align 16
  ret ptr %1
}
