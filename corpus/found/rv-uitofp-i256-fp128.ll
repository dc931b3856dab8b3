; iselfuzz check rv-uitofp-i256-fp128.ll --target=riscv64:i -O0 --selector=dag
define fp128 @f(i256 %a) {
  %r = uitofp i256 %a to fp128
  ret fp128 %r
}
