; iselfuzz check x86-freeze-poison-shl.ll --target=x86_64 -mattr= --selector=dag -O1 --args='float 0.000000e+00, ptr 0x8030008; 0x8030008 = [x00000000]'
; expected: at argument 2 + 0: 72
; actual:   at argument 2 + 0: 73
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @f(float %a0, ptr %a1) {
  %1 = bitcast float %a0 to i32
  %2 = freeze i32 poison
  %3 = shl i32 %2, 1
  %4 = or i32 %1, %3
  store i32 %4, ptr %a1, align 4
  ret void
}
