; iselfuzz check a64-compress-split-passthru.ll --target=aarch64:sve2 --selector=dag -O0 --args='<4 x i1> <i1 false, i1 true, i1 false, i1 false>, <4 x ptr> <ptr inttoptr (i64 134545417 to ptr), ptr inttoptr (i64 134676489 to ptr), ptr inttoptr (i64 134807561 to ptr), ptr inttoptr (i64 134938633 to ptr)>'
; expected: <4 x ptr> <ptr inttoptr (i64 134676489 to ptr), ptr inttoptr (i64 134676489 to ptr), ptr inttoptr (i64 134807561 to ptr), ptr inttoptr (i64 134938633 to ptr)>
; actual:   <4 x ptr> <ptr inttoptr (i64 134545417 to ptr), ptr null, ptr inttoptr (i64 134807561 to ptr), ptr inttoptr (i64 134938633 to ptr)>
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define <4 x ptr> @f(<4 x i1> %0, <4 x ptr> %1) {
  %3 = call <4 x ptr> @llvm.experimental.vector.compress.v4p0(<4 x ptr> %1, <4 x i1> %0, <4 x ptr> %1)
  ret <4 x ptr> %3
}

declare <4 x ptr> @llvm.experimental.vector.compress.v4p0(<4 x ptr>, <4 x i1>, <4 x ptr>)
