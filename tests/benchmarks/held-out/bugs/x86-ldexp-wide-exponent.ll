define double @f(double %x, i64 %exponent) {
  %r = call double @llvm.ldexp.f64.i64(double %x, i64 %exponent)
  ret double %r
}
