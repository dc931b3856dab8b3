; iselfuzz check a64-masked-load-sext-passthru.ll --target=aarch64:sve --selector=dag -O0 --args='vscale 1; ptr null, <2 x i1> <i1 false, i1 false>'
; expected: <2 x i64> <i64 -1, i64 -1>
; actual:   <2 x i64> <i64 255, i64 255>
target triple = "aarch64-unknown-linux-gnu"

define <vscale x 2 x i64> @f(ptr %p, <vscale x 2 x i1> %mask) {
  %bytes = call <vscale x 2 x i8> @llvm.masked.load.nxv2i8.p0(ptr %p, i32 1, <vscale x 2 x i1> %mask, <vscale x 2 x i8> splat (i8 -1))
  %frozen = freeze <vscale x 2 x i8> %bytes
  %r = sext <vscale x 2 x i8> %frozen to <vscale x 2 x i64>
  ret <vscale x 2 x i64> %r
}

declare <vscale x 2 x i8> @llvm.masked.load.nxv2i8.p0(ptr, i32, <vscale x 2 x i1>, <vscale x 2 x i8>)
