; iselfuzz check x86-signext-stack-argument.ll --target=x86_64 -mattr= --selector=gisel -O0 --function=f --args='i8 -1'
; expected: i1 true
; actual:   i1 false
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i1 @f(i8 %a0) {
  %1 = call i1 @callee1(i8 0, i8 0, i8 0, i8 0, i8 0, i8 zeroext 0, i8 signext %a0)
  ret i1 %1
}

define i1 @callee1(i8 %0, i8 %1, i8 %2, i8 %3, i8 %4, i8 zeroext %5, i8 signext %6) {
  %8 = sext i8 %6 to i16
  %9 = icmp slt i16 %8, 0
  ret i1 %9
}
