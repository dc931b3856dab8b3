; iselfuzz check mips-fptoui-sat-snan.ll --target=mips64:r6 --selector=dag -O0 --args='float 0x7FF4000000000000'
; expected: i8 0
; actual:   i8 -1
target datalayout = "E-m:e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128"
target triple = "mips64-unknown-linux-gnuabi64"

define i8 @f(float %0) {
  %2 = call i8 @llvm.fptoui.sat.i8.f32(float %0)
  ret i8 %2
}

declare i8 @llvm.fptoui.sat.i8.f32(float)
