; iselfuzz check amdgcn-v4i12-live-register.ll --target=amdgcn:gfx900 --selector=dag -O1
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define void @f(i1 %0, ptr addrspace(1) %1, ptr addrspace(1) %2) {
  %4 = load <4 x i12>, ptr addrspace(1) %2, align 8
  br label %5

5:                                                ; preds = %5, %3
  br i1 %0, label %5, label %6

6:                                                ; preds = %5
  %7 = bitcast <4 x i12> %4 to i48
  store i48 %7, ptr addrspace(1) %1, align 8
  ret void
}
