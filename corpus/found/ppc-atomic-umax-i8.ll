; iselfuzz check ppc-atomic-umax-i8.ll --target=ppc:g3 --selector=dag -O2 --args='ptr 0x8010000, i32 256; 0x8010000 = [x00000005]'
; expected: at argument 1 + 3: 05
; actual:   at argument 1 + 3: 00
target datalayout = "E-m:e-p:32:32-Fn32-i64:64-n32"
target triple = "powerpc-unknown-linux-gnu"

define void @f(ptr %0, i32 %1) {
  %3 = trunc i32 %1 to i8
  %4 = getelementptr i8, ptr %0, i32 3
  %5 = atomicrmw umax ptr %4, i8 %3 monotonic, align 1
  ret void
}
