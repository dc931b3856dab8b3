; iselfuzz check x86-add-i128-carry.ll --target=x86_64 -mattr= --selector=gisel -O0 --args='i128 0'
; expected: i128 0
; actual:   i128 18446744073709551616
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i128 @f(i128 %0) {
  %2 = add i128 %0, 0
  ret i128 %2
}
