; iselfuzz check x86-lround-i64.ll --target=i686 -mattr= --selector=gisel -O0 --args='float -1.0'
; expected: i64 -1
; actual:   i64 4294967295
target datalayout = "e-m:e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i128:128-f64:32:64-f80:32-n8:16:32-S128"
target triple = "i686-unknown-linux-gnu"

define i64 @f(float %0) {
  %2 = call i64 @llvm.lround.i64.f32(float %0)
  ret i64 %2
}

declare i64 @llvm.lround.i64.f32(float)
