; iselfuzz check rv-stepvector-v2i8.ll --target=riscv64:i -O0 --selector=gisel
define <2 x i8> @f() {
  %r = call <2 x i8> @llvm.stepvector.v2i8()
  ret <2 x i8> %r
}
