; iselfuzz check arm-byval-partial-word.ll --target=armv7:neon --selector=dag -O0 --function=f --args='ptr 0x8050000; 0x8050000 = [x010002000300]'
; expected: i16 3
; actual:   garbage from the stack
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7-unknown-linux-gnueabihf"

define i16 @f(ptr %0) {
  %2 = call i16 @last(ptr byval([3 x i16]) align 2 %0)
  ret i16 %2
}

define i16 @last(ptr byval([3 x i16]) align 2 %0) {
  %2 = getelementptr i16, ptr %0, i32 2
  %3 = load i16, ptr %2, align 2
  ret i16 %3
}
