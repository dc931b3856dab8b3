; iselfuzz check a64-tailcc-libcall-no-pop.ll --target=aarch64:neon --selector=dag -O0 --function=f --args='i64 1'
; expected: i64 1
; actual:   fault: SIGSEGV
define i64 @f(i64 %x) {
  %unused = call tailcc double @callee([8 x i64] zeroinitializer, [4 x i64] zeroinitializer, double 5.0, double 3.0)
  ret i64 %x
}

define tailcc double @callee([8 x i64] %registers, [4 x i64] %stack, double %a, double %b) {
  %r = frem double %a, %b
  ret double %r
}
