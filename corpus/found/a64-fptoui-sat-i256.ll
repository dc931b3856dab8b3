; iselfuzz check a64-fptoui-sat-i256.ll --target=aarch64:neon --selector=dag -O0
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define i256 @f(float %0) {
  %2 = call i256 @llvm.fptoui.sat.i256.f32(float %0)
  ret i256 %2
}

declare i256 @llvm.fptoui.sat.i256.f32(float)
