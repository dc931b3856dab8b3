; iselfuzz check rv-last-active-v3i8.ll --target=riscv64:i -O0 --selector=dag
define i8 @f(<3 x i8> %data, <3 x i1> %mask, i8 %otherwise) {
  %r = call i8 @llvm.experimental.vector.extract.last.active.v3i8(<3 x i8> %data, <3 x i1> %mask, i8 %otherwise)
  ret i8 %r
}
