; iselfuzz check amdgcn-trunc-zext-v1i48.ll --target=amdgcn:gfx900 --selector=dag -O0 --function=f
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define void @f(<1 x i64> %0) {
  %2 = call <1 x i64> @callee1(<1 x i64> zeroinitializer, <1 x i64> zeroinitializer, <1 x i64> zeroinitializer, <1 x i64> splat (i64 9223372036854775806), <1 x i64> splat (i64 1121074792), <1 x i64> zeroinitializer, <1 x i64> splat (i64 -2199023190017), <1 x i64> splat (i64 -9), <1 x i64> %0)
  ret void
}

define internal <1 x i64> @callee1(<1 x i64> %0, <1 x i64> %1, <1 x i64> %2, <1 x i64> %3, <1 x i64> %4, <1 x i64> %5, <1 x i64> %6, <1 x i64> %7, <1 x i64> %8) {
  %10 = trunc <1 x i64> %8 to <1 x i48>
  %11 = zext <1 x i48> %10 to <1 x i64>
  ret <1 x i64> %11
}
