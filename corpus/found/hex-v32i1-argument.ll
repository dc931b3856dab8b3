; iselfuzz check hex-v32i1-argument.ll --target=hexagon:hvx --selector=dag -O0 --function=f --args='<32 x i32> splat (i32 513)'
; expected: i32 513
; actual:   i32 1
target datalayout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64-i32:32:32-i16:16:16-i1:8:8-f32:32:32-f64:64:64-v32:32:32-v64:64:64-v512:512:512-v1024:1024:1024-v2048:2048:2048"
target triple = "hexagon-unknown-linux-musl"

define i32 @first_lane(<32 x i1> %mask, <32 x i32> %x) noinline {
  %kept = select <32 x i1> %mask, <32 x i32> %x, <32 x i32> zeroinitializer
  %r = extractelement <32 x i32> %kept, i32 0
  ret i32 %r
}

define i32 @f(<32 x i32> %x) {
  %mask = trunc <32 x i32> %x to <32 x i1>
  %r = call i32 @first_lane(<32 x i1> %mask, <32 x i32> %x)
  ret i32 %r
}
