; iselfuzz check hex-insert-subvector-offset.ll --target=hexagon:v67 --selector=dag -O0 --args='<4 x i16> <i16 1, i16 2, i16 3, i16 4>, <2 x i16> <i16 5, i16 6>'
; expected: <4 x i16> <i16 1, i16 2, i16 5, i16 6>
; actual:   <4 x i16> <i16 0, i16 0, i16 0, i16 0>
target datalayout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64-i32:32:32-i16:16:16-i1:8:8-f32:32:32-f64:64:64-v32:32:32-v64:64:64-v512:512:512-v1024:1024:1024-v2048:2048:2048"
target triple = "hexagon-unknown-linux-musl"

define <4 x i16> @f(<4 x i16> %x, <2 x i16> %y) {
  %r = call <4 x i16> @llvm.vector.insert.v4i16.v2i16(<4 x i16> %x, <2 x i16> %y, i64 2)
  ret <4 x i16> %r
}

declare <4 x i16> @llvm.vector.insert.v4i16.v2i16(<4 x i16>, <2 x i16>, i64)
