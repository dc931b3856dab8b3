; iselfuzz check x86-i128-argument-split.ll --target=x86_64 -mattr= --selector=gisel -O0 --args='i8 0, ptr 0x8030001, i8 0, i128 0, i128 0'
; expected: i128 0
; actual:   i128 234880720
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i128 @f(i8 %0, ptr %1, i8 %2, i128 %3, i128 %4) {
  ret i128 %4
}
