; iselfuzz check x86-last-active-promoted-mask.ll --target=x86_64 -mattr= --selector=dag -O0 --args='<2 x i8> <i8 0, i8 1>, <2 x i1> <i1 true, i1 false>, i8 0'
; expected: i8 0
; actual:   i8 1
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i8 @f(<2 x i8> %0, <2 x i1> %1, i8 %2) {
  %4 = call i8 @llvm.experimental.vector.extract.last.active.v2i8(<2 x i8> %0, <2 x i1> %1, i8 %2)
  ret i8 %4
}

declare i8 @llvm.experimental.vector.extract.last.active.v2i8(<2 x i8>, <2 x i1>, i8)
