; iselfuzz check amdgcn-ctlz-poison-lane-spills.ll --target=amdgcn:gfx900 --selector=dag -O1 --args='ptr 0x8010000, <2 x i8> <i8 0, i8 1>; 0x8010000 = [x0000]'
; expected: buffer 0, byte 1: 0x07
; actual:   buffer 0, byte 1: 0x87
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define void @f(ptr %0, <2 x i8> %1) {
  %3 = call <2 x i8> @llvm.ctlz.v2i8(<2 x i8> %1, i1 true)
  store <2 x i8> %3, ptr %0, align 2
  ret void
}

declare <2 x i8> @llvm.ctlz.v2i8(<2 x i8>, i1)
