; iselfuzz check arm-pkhtb-ashr.ll --target=armv7:neon --selector=dag -O0 --args='i32 -1, i32 0'
; expected: i32 -1
; actual:   i32 65535
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7-unknown-linux-gnueabihf"

define i32 @f(i32 %0, i32 %1) {
  %3 = and i32 %1, -65536
  %4 = ashr i32 %0, 27
  %5 = or i32 %3, %4
  ret i32 %5
}
