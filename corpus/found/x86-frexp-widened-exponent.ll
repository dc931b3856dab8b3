; iselfuzz check x86-frexp-widened-exponent.ll --target=x86_64 -mattr= --selector=dag -O0 --args='<2 x double> <double 1.0, double 1.0>'
; expected: { <2 x double>, <2 x i32> } { <2 x double> <double 5.000000e-01, double 5.000000e-01>, <2 x i32> <i32 1, i32 1> }
; actual:   { <2 x double>, <2 x i32> } { <2 x double> <double 5.000000e-01, double 5.000000e-01>, <2 x i32> <i32 0, i32 1071644672> }
define { <2 x double>, <2 x i32> } @f(<2 x double> %x) {
  %r = call { <2 x double>, <2 x i32> } @llvm.frexp.v2f64.v2i32(<2 x double> %x)
  ret { <2 x double>, <2 x i32> } %r
}

declare { <2 x double>, <2 x i32> } @llvm.frexp.v2f64.v2i32(<2 x double>)
