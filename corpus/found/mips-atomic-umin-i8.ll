; iselfuzz check mips-atomic-umin-i8.ll --target=mipsel:r2 --selector=dag -O0 --args='ptr 0x8010000, i32 256; 0x8010000 = [x05000000]'
; expected: at argument 1 + 0: 00
; actual:   at argument 1 + 0: 05
target datalayout = "e-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64"
target triple = "mipsel-unknown-linux-gnu"

define void @f(ptr %0, i32 %1) {
  %3 = trunc i32 %1 to i8
  %4 = atomicrmw umin ptr %0, i8 %3 monotonic, align 4
  ret void
}
