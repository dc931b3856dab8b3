; iselfuzz check amdgcn-mulhs-i1.ll --target=amdgcn:gfx900 --selector=dag -O0 --args='i1 true'
; expected: i2 0
; actual:   i2 1
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define i2 @f(i1 %0) {
  %2 = sext i1 %0 to i2
  %3 = mul i2 %2, -1
  %4 = lshr i2 %3, 1
  ret i2 %4
}
