define i64 @f(double %x) {
  %both = call { double, i64 } @llvm.frexp.f64.i64(double %x)
  %r = extractvalue { double, i64 } %both, 1
  ret i64 %r
}
