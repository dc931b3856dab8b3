; iselfuzz check hex-mpy-accumulator-bits.ll --target=hexagon:v67 --selector=dag -O1 --args='i32 65537, i32 0'
; expected: i32 1
; actual:   i32 65537
target datalayout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64-i32:32:32-i16:16:16-i1:8:8-f32:32:32-f64:64:64-v32:32:32-v64:64:64-v512:512:512-v1024:1024:1024-v2048:2048:2048"
target triple = "hexagon-unknown-linux-musl"

define i32 @f(i32 %x, i32 %y) {
  %low = and i32 %x, 65535
  %r = call i32 @llvm.hexagon.M2.mpy.acc.ll.s1(i32 %low, i32 %y, i32 %y)
  ret i32 %r
}

declare i32 @llvm.hexagon.M2.mpy.acc.ll.s1(i32, i32, i32)
