; iselfuzz check arm-volatile-store-elided.ll --target=arm:v5 --selector=dag -O2 --args='i32 0, i32 0, i32 0, i32 0, i32 1'
; expected: a volatile write of 4 bytes
; actual:   no path with it
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "arm-unknown-linux-gnueabi"

define void @f(i32 %0, i32 %1, i32 %2, i32 %3, i32 %4) {
  %6 = alloca i32, align 4
  store volatile i32 %4, ptr %6, align 4
  ret void
}
