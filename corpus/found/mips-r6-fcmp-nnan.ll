; iselfuzz check mips-r6-fcmp-nnan.ll --target=mipsel:r6 --selector=dag -O0 --args='float 1.0, float 1.0'
; expected: i32 1
; actual:   i32 0
target datalayout = "e-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64"
target triple = "mipsel-unknown-linux-gnu"

define i32 @f(float %0, float %1) {
  %3 = fcmp nnan oge float %0, %1
  %4 = zext i1 %3 to i32
  ret i32 %4
}
