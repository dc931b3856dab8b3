; iselfuzz check x86-tailcc-ymm-alignment.ll --target=x86_64:avx2 --selector=dag -O0 --function=f --args='<16 x i32> <i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0>, <16 x i32> <i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0>'
; expected: void
; actual:   fault: SIGSEGV
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @f(<16 x i32> %0, <16 x i32> %1) {
  %3 = call tailcc i32 @forward4(<16 x i32> %0, <16 x i32> %1)
  ret void
}

define tailcc i32 @callee1(<16 x i32> %0, <16 x i32> %1, <16 x i32> %2, <16 x i32> %3, <16 x i32> %4, <16 x i32> %5, <16 x i32> %6, <16 x i32> %7, <16 x i32> %8, <16 x i32> %9, <16 x i32> %10) {
  ret i32 0
}

define tailcc i32 @forward4(<16 x i32> %0, <16 x i32> %1) {
  %3 = tail call tailcc i32 @callee1(<16 x i32> zeroinitializer, <16 x i32> zeroinitializer, <16 x i32> zeroinitializer, <16 x i32> zeroinitializer, <16 x i32> zeroinitializer, <16 x i32> zeroinitializer, <16 x i32> zeroinitializer, <16 x i32> zeroinitializer, <16 x i32> zeroinitializer, <16 x i32> %0, <16 x i32> %1)
  ret i32 %3
}
