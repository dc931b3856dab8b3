; iselfuzz check msp430-alloca-alignment.ll --target=msp430 --selector=dag -O2
; expected: ptr null /* bits 0xFFF0 unspecified */
; actual:   ptr inttoptr (i16 12012 to ptr)
define ptr @f() {
  %1 = alloca i8, align 16
  ret ptr %1
}
