; iselfuzz check a64-byval-memcpy-gisel.ll --target=aarch64:neon --selector=gisel -O0 --function=f
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define void @f(ptr %0) {
  %2 = call <4 x ptr> @callee1(i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, ptr byval([3 x <2 x ptr>]) align 16 %0)
  ret void
}

define internal <4 x ptr> @callee1(i64 %0, i64 %1, i64 %2, i64 %3, i64 %4, i64 %5, i64 %6, ptr byval([3 x <2 x ptr>]) align 16 %7) {
  %9 = load <2 x ptr>, ptr %7, align 16
  %10 = shufflevector <2 x ptr> %9, <2 x ptr> zeroinitializer, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  ret <4 x ptr> %10
}
