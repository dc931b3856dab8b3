; iselfuzz check mips-msa-fma-operand-order.ll --target=mipsel:msa --selector=dag -O0 --args='<2 x double> <double 2.0, double 2.0>, <2 x double> <double 3.0, double 3.0>, <2 x double> <double 5.0, double 5.0>'
; expected: <2 x double> <double 1.100000e+01, double 1.100000e+01>
; actual:   <2 x double> <double 1.700000e+01, double 1.700000e+01>
target datalayout = "e-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64"
target triple = "mipsel-unknown-linux-gnu"

define <2 x double> @f(<2 x double> %0, <2 x double> %1, <2 x double> %2) {
  %4 = call <2 x double> @llvm.fma.v2f64(<2 x double> %0, <2 x double> %1, <2 x double> %2)
  ret <2 x double> %4
}

declare <2 x double> @llvm.fma.v2f64(<2 x double>, <2 x double>, <2 x double>)
