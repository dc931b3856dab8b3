; iselfuzz check rv-load-v12i14.ll --target=riscv64:i --selector=dag -O0 --args='ptr 0x8010000; 0x8010000 = [x00 * 8, x40012000140006400000000000]'
; expected: <12 x i1> <i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false>
; actual:   <12 x i1> <i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 true, i1 false, i1 false>
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define <12 x i1> @f(ptr %0) {
  %2 = load <12 x i14>, ptr %0, align 32
  %3 = icmp slt <12 x i14> %2, zeroinitializer
  ret <12 x i1> %3
}
