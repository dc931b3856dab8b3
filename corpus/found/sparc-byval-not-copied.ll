; iselfuzz check sparc-byval-not-copied.ll --target=sparc64:v9 --selector=dag -O0 --function=f --args='i64 1'
; expected: i64 1
; actual:   i64 0
target datalayout = "E-m:e-i64:64-i128:128-n32:64-S128"
target triple = "sparc64-unknown-linux-gnu"

define i64 @f(i64 %x) {
  %p = alloca i64, align 8
  store i64 %x, ptr %p, align 8
  call void @g(ptr byval(i64) align 8 %p)
  %r = load i64, ptr %p, align 8
  ret i64 %r
}

define void @g(ptr byval(i64) align 8 %p) {
  store i64 0, ptr %p, align 8
  ret void
}
