; iselfuzz check ppc-va-arg-i64-step.ll --target=ppc:g3 --selector=dag -O2 --function=f
; expected: i32 2
; actual:   i32 1
target datalayout = "E-m:e-p:32:32-Fn32-i64:64-n32"
target triple = "powerpc-unknown-linux-gnu"

define i32 @f() {
  %r = call i32 (i64, i64, i64, i64, ...) @g(i64 0, i64 0, i64 0, i64 0, i64 1, i32 2)
  ret i32 %r
}

define i32 @g(i64 %a, i64 %b, i64 %c, i64 %d, ...) {
  %list = alloca [4 x ptr], align 4
  call void @llvm.va_start(ptr %list)
  %first = va_arg ptr %list, i64
  %second = va_arg ptr %list, i32
  ret i32 %second
}

declare void @llvm.va_start(ptr)
