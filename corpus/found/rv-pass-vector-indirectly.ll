; iselfuzz check rv-pass-vector-indirectly.ll --target=riscv64:v -O0 --selector=gisel
define void @f(<2 x float> %a, <64 x i32> %b, ptr %c) {
  ret void
}
