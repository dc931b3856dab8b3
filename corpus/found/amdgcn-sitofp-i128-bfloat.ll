; iselfuzz check amdgcn-sitofp-i128-bfloat.ll --target=amdgcn:gfx900 --selector=dag -O0 --args='i128 2693152577167556607'
; expected: bfloat 0xR5E15
; actual:   bfloat 0xR5E16
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define bfloat @f(i128 %0) {
  %2 = sitofp i128 %0 to bfloat
  ret bfloat %2
}
