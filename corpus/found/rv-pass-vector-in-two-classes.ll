; iselfuzz check rv-pass-vector-in-two-classes.ll --target=riscv64:imf -O0 --selector=gisel
define void @f(<4 x float> %a, <4 x float> %b, <4 x float> %c) {
  ret void
}
