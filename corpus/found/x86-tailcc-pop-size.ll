; iselfuzz check x86-tailcc-pop-size.ll --target=x86_64 --selector=dag -O0 --function=f --args='i64 1'
; expected: i64 1
; actual:   i64 780101759428280378
define i64 @f(i64 %x) {
  %object = alloca i64, align 64
  store i64 0, ptr %object
  call tailcc void @callee(ptr byval(i64) align 64 %object)
  ret i64 %x
}

define tailcc void @callee(ptr byval(i64) align 64 %copy) {
  ret void
}
