; iselfuzz check amdgcn-structurize-hoist.ll --target=amdgcn:gfx900 --selector=gisel -O0 --args='i8 0, i16 1'
; expected: i8 1
; actual:   i8 0
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define i8 @f(i8 %a0, i16 %a1) {
  switch i8 %a0, label %1 [
    i8 -1, label %3
    i8 2, label %4
    i8 -125, label %4
    i8 -126, label %3
  ]

1:                                                ; preds = %0
  %2 = trunc i16 %a1 to i8
  ret i8 %2

3:                                                ; preds = %0, %0
  br label %5

4:                                                ; preds = %0, %0
  br label %5

5:                                                ; preds = %4, %3
  ret i8 0
}
