; iselfuzz check x86-fma-zero-masked-load.ll --target=x86_64:avx512 --selector=dag -O1 --args='<2 x double> <double 2.0, double 0.0>, double 3.0, i32 1'
; expected: <2 x double> <double 7.000000e+00, double 0.000000e+00>
; actual:   <2 x double> <double 5.000000e+00, double 0.000000e+00>
define <2 x double> @f(<2 x double> %v, double %y, i32 %key) {
  %keep = icmp ne i32 %key, 0
  %x = extractelement <2 x double> %v, i64 0
  %sum = call double @llvm.fma.f64(double %x, double %y, double 1.0)
  %low = select i1 %keep, double %sum, double 0.0
  %r = insertelement <2 x double> %v, double %low, i64 0
  ret <2 x double> %r
}

declare double @llvm.fma.f64(double, double, double)
