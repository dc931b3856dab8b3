; iselfuzz check x86-preserve-none-byval.ll --target=x86_64 --selector=dag -O0 --function=f
; expected: i64 1
; actual:   i64 0
define i64 @f() {
  %object = alloca i64
  store i64 1, ptr %object
  call preserve_nonecc void @clear(ptr byval(i64) %object)
  %r = load i64, ptr %object
  ret i64 %r
}

define preserve_nonecc void @clear(ptr byval(i64) %copy) {
  store i64 0, ptr %copy
  ret void
}
