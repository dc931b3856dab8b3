; iselfuzz check rv-va-arg-before-spill.ll --target=riscv64:v --selector=dag -O1 --function=f --args='vscale 2; double 1.0'
; expected: double 1.000000e+00
; actual:   what the stack held
define double @f(double %x) {
  %r = call double (i64, i64, i64, i64, ...) @variadic(i64 0, i64 0, i64 0, i64 0, double %x)
  ret double %r
}

define double @variadic(i64 %a, i64 %b, i64 %c, i64 %d, ...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %r = va_arg ptr %list, double
  ret double %r
}

declare void @llvm.va_start(ptr)
