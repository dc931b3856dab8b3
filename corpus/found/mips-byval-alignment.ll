; iselfuzz check mips-byval-alignment.ll --target=mipsel:r2 --selector=dag -O2 --function=f --args='ptr 0x8010000; 0x8010000 = [x00 * 16, x01000000, x00 * 12]'
; expected: i32 1
; actual:   i32 -1052563185
target datalayout = "e-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64"
target triple = "mipsel-unknown-linux-gnu"

define i32 @f(ptr %0) {
  %2 = call i32 @g(ptr byval([8 x i32]) align 32 %0)
  ret i32 %2
}

define i32 @g(ptr byval([8 x i32]) align 32 %0) {
  %2 = getelementptr i8, ptr %0, i32 16
  %3 = load i32, ptr %2, align 4
  ret i32 %3
}
