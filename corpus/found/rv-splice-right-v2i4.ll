; iselfuzz check rv-splice-right-v2i4.ll --target=riscv64:i --selector=dag -O0 --args='i32 1, <2 x i4> <i4 1, i4 0>, <2 x i4> <i4 0, i4 0>'
; expected: <2 x i4> <i4 0, i4 1>
; actual:   <2 x i4> <i4 0, i4 0>
define <2 x i4> @f(i32 %0, <2 x i4> %1, <2 x i4> %2) {
  %4 = call <2 x i4> @llvm.vector.splice.right.v2i4(<2 x i4> %2, <2 x i4> %1, i32 %0)
  ret <2 x i4> %4
}

declare <2 x i4> @llvm.vector.splice.right.v2i4(<2 x i4>, <2 x i4>, i32)
