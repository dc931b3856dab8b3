; iselfuzz check hex-i1-stack-argument.ll --target=hexagon:v67 --selector=dag -O1 --function=f --args='i32 2'
; expected: i32 0
; actual:   i32 2
target datalayout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64-i32:32:32-i16:16:16-i1:8:8-f32:32:32-f64:64:64-v32:32:32-v64:64:64-v512:512:512-v1024:1024:1024-v2048:2048:2048"
target triple = "hexagon-unknown-linux-musl"

define i32 @f(i32 %x) {
  %bit = trunc i32 %x to i1
  %r = call i32 @g(i64 0, i64 0, i64 0, i1 %bit)
  ret i32 %r
}

define i32 @g(i64 %a, i64 %b, i64 %c, i1 %bit) {
  %r = zext i1 %bit to i32
  ret i32 %r
}
