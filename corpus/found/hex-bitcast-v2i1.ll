; iselfuzz check hex-bitcast-v2i1.ll --target=hexagon:v67 --selector=dag -O0 --args='<2 x i32> <i32 0, i32 1>'
; expected: i8 2
; actual:   i8 -16
target datalayout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64-i32:32:32-i16:16:16-i1:8:8-f32:32:32-f64:64:64-v32:32:32-v64:64:64-v512:512:512-v1024:1024:1024-v2048:2048:2048"
target triple = "hexagon-unknown-linux-musl"

define i8 @f(<2 x i32> %x) {
  %c = icmp ne <2 x i32> %x, zeroinitializer
  %bits = bitcast <2 x i1> %c to i2
  %r = zext i2 %bits to i8
  ret i8 %r
}
