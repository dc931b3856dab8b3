; iselfuzz check ppc-va-arg-before-spill.ll --target=ppc64-elfv1:pwr7 --selector=dag -O1 --function=f --args='double 1.0'
; expected: double 1.000000e+00
; actual:   double 0x789FA0B5EF837E79
target datalayout = "E-m:e-Fi64-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512"
target triple = "powerpc64-unknown-linux-gnu"

define double @f(double %0) {
  %2 = call double (i64, i32, ...) @variadic(i64 0, i32 0, double %0)
  ret double %2
}

define double @variadic(i64 %0, i32 %1, ...) {
  %3 = alloca ptr, align 8
  call void @llvm.va_start.p0(ptr %3)
  %4 = va_arg ptr %3, double
  ret double %4
}
