; iselfuzz check rv-splat-null-global.ll --target=riscv64:i -O0 --selector=dag
@nulls = constant <2 x ptr> splat (ptr null)

define <2 x ptr> @f() {
  %r = load <2 x ptr>, ptr @nulls
  ret <2 x ptr> %r
}
