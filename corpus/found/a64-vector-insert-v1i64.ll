; iselfuzz check a64-vector-insert-v1i64.ll --target=aarch64:neon --selector=gisel -O0 --args='<1 x i64> <i64 1>'
; expected: <1 x i64> <i64 0>
; actual:   <1 x i64> <i64 1>
define <1 x i64> @f(<1 x i64> %v) {
  %r = call <1 x i64> @llvm.vector.insert.v1i64.v1i64(<1 x i64> %v, <1 x i64> zeroinitializer, i64 0)
  ret <1 x i64> %r
}

declare <1 x i64> @llvm.vector.insert.v1i64.v1i64(<1 x i64>, <1 x i64>, i64)
