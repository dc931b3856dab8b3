; iselfuzz check amdgcn-nnan-shared-lane.ll --target=amdgcn:gfx900 --selector=dag -O0 --args='<2 x double> <double 0.000000e+00, double 0x7FF4000000000000>, <2 x double> <double 0.000000e+00, double 0.000000e+00>'
; expected: <2 x double> <double 0.000000e+00, double 0.000000e+00>
; actual:   <2 x double> <double 0.000000e+00, double 0x7FF8000000000000 /* bits 0x800FFFFFFFFFFFFF unspecified */>
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define <2 x double> @f(<2 x double> %0, <2 x double> %1) {
  %3 = fcmp nnan uge <2 x double> %0, zeroinitializer
  %4 = extractelement <2 x i1> %3, i64 0
  %5 = zext i1 %4 to i8
  %6 = insertelement <2 x i8> poison, i8 %5, i64 0
  %7 = shufflevector <2 x i8> %6, <2 x i8> poison, <2 x i32> zeroinitializer
  %8 = trunc <2 x i8> %7 to <2 x i1>
  %9 = select <2 x i1> %8, <2 x double> %0, <2 x double> zeroinitializer
  %10 = call <2 x double> @llvm.maximumnum.v2f64(<2 x double> %9, <2 x double> %1)
  ret <2 x double> %10
}

declare <2 x double> @llvm.maximumnum.v2f64(<2 x double>, <2 x double>)
