; iselfuzz check x86-splice-alignment.ll --target=x86_64 --selector=dag -O0 --args='<2 x i64> <i64 1, i64 2>, <2 x i64> <i64 3, i64 4>, i32 1'
; expected: <2 x i64> <i64 2, i64 3>
; actual:   fault: SIGSEGV
define <2 x i64> @f(<2 x i64> %0, <2 x i64> %1, i32 %2) {
  %4 = call <2 x i64> @llvm.vector.splice.right.v2i64(<2 x i64> %0, <2 x i64> %1, i32 %2)
  ret <2 x i64> %4
}
