; iselfuzz check amdgcn-clause-d16-loads.ll --target=amdgcn:gfx1100 --selector=dag -O1 --function=f
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define void @f(<16 x i8> %0, <16 x i8> %1) {
  %3 = call <8 x i16> @callee1(<16 x i8> zeroinitializer, <16 x i8> zeroinitializer, <16 x i8> zeroinitializer, <16 x i8> zeroinitializer, <16 x i8> zeroinitializer, <16 x i8> zeroinitializer, <16 x i8> %1, <16 x i8> %0)
  ret void
}

define <8 x i16> @callee1(<16 x i8> %0, <16 x i8> %1, <16 x i8> %2, <16 x i8> %3, <16 x i8> %4, <16 x i8> %5, <16 x i8> %6, <16 x i8> %7) {
  %9 = zext <16 x i8> %6 to <16 x i16>
  %10 = shufflevector <16 x i16> %9, <16 x i16> poison, <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 8, i32 10, i32 12, i32 14>
  ret <8 x i16> %10
}
