; iselfuzz check hex-valign-whole-length.ll --target=hexagon:hvx --selector=dag -O0 --args='<32 x i32> splat (i32 1), <32 x i32> splat (i32 2)'
; expected: i32 2
; actual:   i32 1
target datalayout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64-i32:32:32-i16:16:16-i1:8:8-f32:32:32-f64:64:64-v32:32:32-v64:64:64-v512:512:512-v1024:1024:1024-v2048:2048:2048"
target triple = "hexagon-unknown-linux-musl"

define i32 @f(<32 x i32> %high, <32 x i32> %low) {
  %v = call <32 x i32> @llvm.hexagon.V6.valignb.128B(<32 x i32> %high, <32 x i32> %low, i32 128)
  %r = extractelement <32 x i32> %v, i32 0
  ret i32 %r
}

declare <32 x i32> @llvm.hexagon.V6.valignb.128B(<32 x i32>, <32 x i32>, i32)
