; iselfuzz check hex-bitcast-v32i1.ll --target=hexagon:hvx --selector=dag -O0 --args='i32 256'
; expected: i32 -1
; actual:   i32 65280
target datalayout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64-i32:32:32-i16:16:16-i1:8:8-f32:32:32-f64:64:64-v32:32:32-v64:64:64-v512:512:512-v1024:1024:1024-v2048:2048:2048"
target triple = "hexagon-unknown-linux-musl"

define i32 @f(i32 %x) {
  %mask = bitcast i32 %x to <32 x i1>
  %wide = sext <32 x i1> %mask to <32 x i32>
  %r = call i32 @llvm.vector.reduce.or.v32i32(<32 x i32> %wide)
  ret i32 %r
}

declare i32 @llvm.vector.reduce.or.v32i32(<32 x i32>)
