; iselfuzz check hex-combine-mask.ll --target=hexagon:v67 --selector=dag -O0 --args='i32 -1, i32 0'
; expected: i32 268431360
; actual:   i32 -65536
target datalayout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64-i32:32:32-i16:16:16-i1:8:8-f32:32:32-f64:64:64-v32:32:32-v64:64:64-v512:512:512-v1024:1024:1024-v2048:2048:2048"
target triple = "hexagon-unknown-linux-musl"

define i32 @f(i32 %x, i32 %y) {
  %middle = and i32 %x, 268431360 ; 0x0FFFF000
  %low = lshr i32 %y, 16
  %r = or i32 %middle, %low
  ret i32 %r
}
