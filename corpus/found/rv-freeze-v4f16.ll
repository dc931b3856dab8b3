; iselfuzz check rv-freeze-v4f16.ll --target=riscv64:i -O0 --selector=dag
define <4 x half> @f(<4 x half> %a) {
  %r = freeze <4 x half> %a
  ret <4 x half> %r
}
