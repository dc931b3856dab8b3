; iselfuzz check rv-freeze-half-snan.ll --target=riscv64:i --selector=dag -O0 --args='ptr 0x8052000; 0x8052000 = [x017c0000]'
; expected: <2 x half> <half 0xH7C01, half 0xH0000>
; actual:   <2 x half> <half 0xH7E01, half 0xH0000>
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define <2 x half> @f(ptr %0) {
  %.splatinsert1 = load <2 x half>, ptr %0, align 4
  %2 = freeze <2 x half> %.splatinsert1
  ret <2 x half> %2
}
