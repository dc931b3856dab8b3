; iselfuzz check a64-rotate-disjoint-or.ll --target=aarch64:neon --selector=gisel -O1 --args='i8 1'
; expected: i8 -2
; actual:   i8 -1
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define i8 @f(i8 %0) {
  %2 = call i8 @llvm.fshr.i8(i8 %0, i8 %0, i8 16)
  %3 = xor i8 %2, -1
  ret i8 %3
}

declare i8 @llvm.fshr.i8(i8, i8, i8)
