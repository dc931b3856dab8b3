; iselfuzz check ppc-i1-stack-argument.ll --target=ppc:g3 --selector=dag -O2 --function=f --args='i32 1'
; expected: i32 1
; actual:   i32 255
target datalayout = "E-m:e-p:32:32-Fn32-i64:64-n32"
target triple = "powerpc-unknown-linux-gnu"

define i32 @f(i32 %0) {
  %2 = trunc i32 %0 to i1
  %3 = call i32 @callee([8 x i32] zeroinitializer, i1 signext %2)
  ret i32 %3
}

define i32 @callee([8 x i32] %0, i1 signext %1) {
  %3 = zext i1 %1 to i32
  ret i32 %3
}
