; iselfuzz check rv-pass-v2ptr.ll --target=riscv64:v -O0 --selector=gisel
define void @f(<2 x ptr> %a) {
  ret void
}
