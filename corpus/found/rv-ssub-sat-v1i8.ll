; iselfuzz check rv-ssub-sat-v1i8.ll --target=riscv64:i -O0 --selector=dag
define <1 x i8> @f(<1 x i8> %a, <1 x i8> %b) {
  %r = call <1 x i8> @llvm.ssub.sat.v1i8(<1 x i8> %a, <1 x i8> %b)
  ret <1 x i8> %r
}
