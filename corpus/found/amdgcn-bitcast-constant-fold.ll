; iselfuzz check amdgcn-bitcast-constant-fold.ll --target=amdgcn:gfx900 --selector=dag -O2
; expected: <4 x i17> <i17 -61167, i17 34952, i17 17476, i17 8738>
; actual:   <4 x i17> <i17 4369, i17 4369, i17 4369, i17 4369>
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define <4 x i17> @f() {
  %1 = bitcast <17 x i4> <i4 1, i4 1, i4 1, i4 1, i4 1, i4 1, i4 1, i4 1, i4 1, i4 1, i4 1, i4 1, i4 1, i4 1, i4 1, i4 1, i4 1> to <4 x i17>
  ret <4 x i17> %1
}
