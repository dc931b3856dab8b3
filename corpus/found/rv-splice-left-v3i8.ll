; iselfuzz check rv-splice-left-v3i8.ll --target=riscv64:i -O0 --selector=dag
define <3 x i8> @f(<3 x i8> %a, <3 x i8> %b, i32 %n) {
  %r = call <3 x i8> @llvm.vector.splice.left.v3i8(<3 x i8> %a, <3 x i8> %b, i32 %n)
  ret <3 x i8> %r
}
