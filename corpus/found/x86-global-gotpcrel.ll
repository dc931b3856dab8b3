; iselfuzz check x86-global-gotpcrel.ll --target=x86_64 -mattr= --selector=gisel -O0
; expected: i8 -2
; actual:   fault: SIGSEGV
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g0 = global i32 2147483646, align 4

define i8 @f() {
  %1 = load i8, ptr @g0, align 4
  ret i8 %1
}
