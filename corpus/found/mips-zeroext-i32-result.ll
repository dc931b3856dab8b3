; iselfuzz check mips-zeroext-i32-result.ll --target=mips64el:r2 --selector=dag -O2 --function=f --args='i64 4294967295'
; expected: i1 false
; actual:   i1 true
target datalayout = "e-m:e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128"
target triple = "mips64el-unknown-linux-gnuabi64"

define i1 @f(i64 %0) {
  %2 = call zeroext i32 @g(i64 %0)
  %3 = icmp sgt i32 %2, 0
  ret i1 %3
}

define zeroext i32 @g(i64 %0) {
  %2 = trunc i64 %0 to i32
  ret i32 %2
}
