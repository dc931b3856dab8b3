; iselfuzz check x86-i128-stack-alignment.ll --target=i686 -mattr= --selector=gisel -O0 --args='i32 0, i128 1'
; expected: i32 1
; actual:   garbage from the stack
target datalayout = "e-m:e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i128:128-f64:32:64-f80:32-n8:16:32-S128"
target triple = "i686-unknown-linux-gnu"

define i32 @f(i32 %0, i128 %1) {
  %3 = trunc i128 %1 to i32
  ret i32 %3
}
