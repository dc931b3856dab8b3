; iselfuzz check x86-bfloat-sign-bit.ll --target=x86_64 -mattr= --selector=dag -O0 --args='ptr 0x8000000; 0x8000000 = [x2cde]'
; expected: i32 -1
; actual:   i32 0
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(ptr %0) {
entry:
  %1 = load bfloat, ptr %0, align 2
  %2 = bitcast bfloat %1 to i16
  %3 = sext i16 %2 to i32
  %sign = ashr i32 %3, 31
  ret i32 %sign
}
