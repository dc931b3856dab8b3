; iselfuzz check rv-vp-icmp-mask-uge.ll --target=riscv64:v --selector=dag -O0 --args='vscale 2; <2 x i1> <i1 true, i1 true>'
; expected: <2 x i1> <i1 true, i1 true>
; actual:   <2 x i1> <i1 false, i1 false>
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define <2 x i1> @f(<2 x i1> %0) {
  %2 = call <2 x i1> @llvm.vp.icmp.v2i1(<2 x i1> %0, <2 x i1> zeroinitializer, metadata !"uge", <2 x i1> <i1 true, i1 true>, i32 2)
  ret <2 x i1> %2
}

declare <2 x i1> @llvm.vp.icmp.v2i1(<2 x i1>, <2 x i1>, metadata, <2 x i1>, i32)
