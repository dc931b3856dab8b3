; iselfuzz check hex-probed-alloca-epilogue.ll --target=hexagon:v67 --selector=dag -O0 --function=f --args='i32 16'
; expected: i32 16
; actual:   no return
define i32 @f(i32 %n) "probe-stack"="inline-asm" {
  %p = alloca i8, i32 %n, align 8
  %r = call i32 @g(ptr %p, i32 %n)
  ret i32 %r
}

define i32 @g(ptr %p, i32 %n) {
  ret i32 %n
}
