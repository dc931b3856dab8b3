; iselfuzz check mips-fptosi-truncating-store.ll --target=mips64 --selector=dag -O0 --args='float 1.0, ptr 0x8000000; 0x8000000 = [xa7 * 8]'
; expected: at argument 2 + 3: 01 a7 a7 a7 a7
; actual:   at argument 2 + 3: 00 00 00 00 01
target datalayout = "E-m:e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128"
target triple = "mips64-unknown-linux-gnuabi64"

define void @f(float %x, ptr %p) {
  %wide = fptosi float %x to i64
  %narrow = trunc i64 %wide to i32
  store i32 %narrow, ptr %p, align 8
  ret void
}
