define void @other() noinline {
  ret void
}
define double @f(double %x, ptr %p) {
  call void @other()
  %v = load volatile <8 x float>, ptr %p
  %w = fadd <8 x float> %v, %v
  store volatile <8 x float> %w, ptr %p
  call void (...) @llvm.fake.use(double %x)
  ret double %x
}
