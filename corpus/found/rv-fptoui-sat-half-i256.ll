; iselfuzz check rv-fptoui-sat-half-i256.ll --target=riscv64:i -O0 --selector=dag
define i256 @f(half %a) {
  %r = call i256 @llvm.fptoui.sat.i256.f16(half %a)
  ret i256 %r
}
