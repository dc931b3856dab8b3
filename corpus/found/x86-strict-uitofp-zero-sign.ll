; iselfuzz check x86-strict-uitofp-zero-sign.ll --target=x86_64 --selector=dag -O0 --args='<2 x i32> zeroinitializer'
; expected: <2 x double> <double 0.000000e+00, double 0.000000e+00>
; actual:   <2 x double> <double -0.000000e+00, double -0.000000e+00>
define <2 x double> @f(<2 x i32> %0) strictfp {
  call void @llvm.set.rounding(i32 3) strictfp
  %2 = call <2 x double> @llvm.experimental.constrained.uitofp.v2f64.v2i32(<2 x i32> %0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret <2 x double> %2
}

declare void @llvm.set.rounding(i32)

declare <2 x double> @llvm.experimental.constrained.uitofp.v2f64.v2i32(<2 x i32>, metadata, metadata)
