; iselfuzz check hex-signext-hidden-result.ll --target=hexagon:v67 --selector=dag -O1 --args='i32 256, i8 0'
; expected: <4 x i32> <i32 0, i32 0, i32 0, i32 0>
; actual:   <4 x i32> <i32 256, i32 0, i32 0, i32 0>
target datalayout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64-i32:32:32-i16:16:16-i1:8:8-f32:32:32-f64:64:64-v32:32:32-v64:64:64-v512:512:512-v1024:1024:1024-v2048:2048:2048"
target triple = "hexagon-unknown-linux-musl"

define <4 x i32> @f(i32 %x, i8 signext %y) {
  %byte = trunc i32 %x to i8
  %wide = sext i8 %byte to i32
  %r = insertelement <4 x i32> zeroinitializer, i32 %wide, i32 0
  ret <4 x i32> %r
}
