; iselfuzz check a64-clmul-v2i64.ll --target=aarch64:neon --selector=dag -O0 --args='<2 x i64> <i64 1, i64 1>, <2 x i64> <i64 1, i64 1>'
; expected: <2 x i64> <i64 1, i64 1>
; actual:   <2 x i64> <i64 0, i64 0>
define <2 x i64> @f(<2 x i64> %a, <2 x i64> %b) {
  %r = call <2 x i64> @llvm.clmul.v2i64(<2 x i64> %a, <2 x i64> %b)
  ret <2 x i64> %r
}

declare <2 x i64> @llvm.clmul.v2i64(<2 x i64>, <2 x i64>)
