; iselfuzz check a64-byval-memcpy-dag.ll --target=aarch64:neon --selector=dag -O0 --function=f
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define void @f(ptr %0) {
  %2 = call <8 x half> @callee1(<8 x half> zeroinitializer, ptr byval([17 x <8 x half>]) align 16 %0, <8 x half> zeroinitializer, <8 x half> zeroinitializer, <8 x half> zeroinitializer, <8 x half> zeroinitializer, <8 x half> zeroinitializer, <8 x half> zeroinitializer, <8 x half> zeroinitializer, <8 x half> zeroinitializer)
  ret void
}

define <8 x half> @callee1(<8 x half> %0, ptr byval([17 x <8 x half>]) align 16 %1, <8 x half> %2, <8 x half> %3, <8 x half> %4, <8 x half> %5, <8 x half> %6, <8 x half> %7, <8 x half> %8, <8 x half> %9) {
  ret <8 x half> %9
}
