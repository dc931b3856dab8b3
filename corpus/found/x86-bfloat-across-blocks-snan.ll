; iselfuzz check x86-bfloat-across-blocks-snan.ll --target=x86_64 -mattr= --selector=dag -O0 --args='ptr 0x8030008, bfloat 0xRFFA0; 0x8030008 = [x00000000]'
; expected: at argument 1 + 0: a0
; actual:   at argument 1 + 0: e0
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @f(ptr %0, bfloat %1) {
  br label %3

3:                                                ; preds = %2
  store bfloat %1, ptr %0, align 2
  ret void
}
