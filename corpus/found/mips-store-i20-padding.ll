; iselfuzz check mips-store-i20-padding.ll --target=mipsel --selector=gisel -O0 --args='ptr 0x8000000, i32 -1; 0x8000000 = [x00000000]'
; expected: at argument 1 + 2: 0f
; actual:   at argument 1 + 2: ff
target datalayout = "e-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64"
target triple = "mipsel-unknown-linux-gnu"

define void @f(ptr %p, i32 %x) {
  %narrow = trunc i32 %x to i20
  store i20 %narrow, ptr %p, align 4
  ret void
}
