; iselfuzz check a64-splice-whole-length.ll --target=aarch64 -mattr=+sve --selector=dag -O0 --args='vscale 1; <2 x i64> <i64 1, i64 2>, <2 x i64> <i64 3, i64 4>'
; expected: <2 x i64> <i64 3, i64 4>
; actual:   <2 x i64> <i64 1, i64 2>
define <vscale x 2 x i64> @f(<vscale x 2 x i64> %a, <vscale x 2 x i64> %b) {
  %r = call <vscale x 2 x i64> @llvm.vector.splice.left.nxv2i64(<vscale x 2 x i64> %a, <vscale x 2 x i64> %b, i32 2)
  ret <vscale x 2 x i64> %r
}
