; iselfuzz check mips-byval-underaligned.ll --target=mips64el:r2 --selector=dag -O2 --function=f
; expected: i64 0
; actual:   i64 64
target datalayout = "e-m:e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128"
target triple = "mips64el-unknown-linux-gnuabi64"

define i64 @f() {
  %1 = alloca [16 x i64], align 128
  %2 = call i64 @g(ptr byval([16 x i64]) align 128 %1)
  %3 = and i64 %2, 127
  ret i64 %3
}

define i64 @g(ptr byval([16 x i64]) align 128 %0) {
  %2 = ptrtoint ptr %0 to i64
  ret i64 %2
}
