; iselfuzz check x86-tailcc-call-frame-alignment.ll --target=x86_64:avx2 --selector=dag -O0 --function=f --args='i64 1'
; expected: i64 1
; actual:   fault: SIGSEGV
define i64 @f(i64 %n) {
  %dynamic = alloca <4 x i64>, i64 %n, align 32
  store <4 x i64> zeroinitializer, ptr %dynamic
  call tailcc void @callee([9 x <4 x i64>] zeroinitializer)
  ret i64 %n
}

define tailcc void @callee([9 x <4 x i64>] %vectors) {
  ret void
}
