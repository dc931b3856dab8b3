; iselfuzz check ppc-va-arg-alignment.ll --target=ppc:g3 --selector=dag -O2 --function=f
; expected: i64 2
; actual:   i64 -7267618971648524288
target datalayout = "E-m:e-p:32:32-Fn32-i64:64-n32"
target triple = "powerpc-unknown-linux-gnu"

define i64 @f() {
  %r = call i64 (i64, i64, i64, i64, ...) @g(i64 0, i64 0, i64 0, i64 0, i32 1, i64 2)
  ret i64 %r
}

define i64 @g(i64 %a, i64 %b, i64 %c, i64 %d, ...) {
  %list = alloca [4 x ptr], align 4
  call void @llvm.va_start(ptr %list)
  %first = va_arg ptr %list, i32
  %second = va_arg ptr %list, i64
  ret i64 %second
}

declare void @llvm.va_start(ptr)
