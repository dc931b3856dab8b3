; iselfuzz check a64-gather-sext-passthru.ll --target=aarch64:sve --selector=dag -O0 --args='vscale 1; <2 x ptr> <ptr null, ptr null>, <2 x i1> <i1 false, i1 false>, <2 x i64> <i64 255, i64 0>'
; expected: <2 x i64> <i64 -1, i64 0>
; actual:   <2 x i64> <i64 255, i64 0>
target triple = "aarch64-unknown-linux-gnu"

define <vscale x 2 x i64> @f(<vscale x 2 x ptr> %pointers, <vscale x 2 x i1> %mask, <vscale x 2 x i64> %wide) {
  %other = trunc <vscale x 2 x i64> %wide to <vscale x 2 x i8>
  %bytes = call <vscale x 2 x i8> @llvm.masked.gather.nxv2i8.nxv2p0(<vscale x 2 x ptr> %pointers, i32 1, <vscale x 2 x i1> %mask, <vscale x 2 x i8> %other)
  %r = sext <vscale x 2 x i8> %bytes to <vscale x 2 x i64>
  ret <vscale x 2 x i64> %r
}

declare <vscale x 2 x i8> @llvm.masked.gather.nxv2i8.nxv2p0(<vscale x 2 x ptr>, i32, <vscale x 2 x i1>, <vscale x 2 x i8>)
