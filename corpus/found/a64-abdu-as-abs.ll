; iselfuzz check a64-abdu-as-abs.ll --target=aarch64:neon --selector=dag -O0 --args='i32 0'
; expected: i32 -1
; actual:   i32 1
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define i32 @f(i32 %0) {
  %2 = call i32 @llvm.umax.i32(i32 %0, i32 -1)
  %3 = call i32 @llvm.umin.i32(i32 %0, i32 -1)
  %4 = sub i32 %2, %3
  ret i32 %4
}

declare i32 @llvm.umax.i32(i32, i32)

declare i32 @llvm.umin.i32(i32, i32)
