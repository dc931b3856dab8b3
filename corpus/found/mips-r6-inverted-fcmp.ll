; iselfuzz check mips-r6-inverted-fcmp.ll --target=mipsel:r6 --selector=dag -O2 --args='float 0.0, float 0.0, i32 0'
; expected: i32 1
; actual:   i32 -1
target datalayout = "e-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64"
target triple = "mipsel-unknown-linux-gnu"

define i32 @f(float %0, float %1, i32 %2) {
  %4 = fcmp ord float %0, %1
  %5 = zext i1 %4 to i32
  %6 = add i32 %2, %5
  ret i32 %6
}
