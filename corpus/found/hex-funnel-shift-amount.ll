; iselfuzz check hex-funnel-shift-amount.ll --target=hexagon:v67 --selector=dag -O0 --args='i32 1, i32 2, i32 32'
; expected: i32 2
; actual:   i32 1
target datalayout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64-i32:32:32-i16:16:16-i1:8:8-f32:32:32-f64:64:64-v32:32:32-v64:64:64-v512:512:512-v1024:1024:1024-v2048:2048:2048"
target triple = "hexagon-unknown-linux-musl"

define i32 @f(i32 %high, i32 %low, i32 %amount) {
  %r = call i32 @llvm.fshr.i32(i32 %high, i32 %low, i32 %amount)
  ret i32 %r
}

declare i32 @llvm.fshr.i32(i32, i32, i32)
