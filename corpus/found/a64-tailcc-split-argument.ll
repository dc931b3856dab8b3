; iselfuzz check a64-tailcc-split-argument.ll --target=aarch64:neon --selector=gisel -O0 --function=f --args='i512 0'
; expected: void
; actual:   fault: SIGSEGV
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define void @f(i512 %0) {
  %2 = call tailcc i24 @forward2(i512 %0)
  ret void
}

define internal tailcc i24 @callee1(i512 %0) {
  ret i24 0
}

define internal tailcc i24 @forward2(i512 %0) {
  %2 = tail call tailcc i24 @callee1(i512 %0)
  ret i24 %2
}
