; iselfuzz check ppc-byval-array-alignment.ll --target=ppc64le:pwr8 --selector=dag -O0 --function=f --args='ptr 0x8010000; 0x8010000 = [x00 * 128]'
; expected: i64 0
; actual:   i64 8
target datalayout = "e-m:e-Fn32-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512"
target triple = "powerpc64le-unknown-linux-gnu"

define i64 @f(ptr %0) {
  %2 = call i64 @callee(i64 0, ptr byval([16 x i64]) align 16 %0)
  %3 = and i64 %2, 15
  ret i64 %3
}

define i64 @callee(i64 %0, ptr byval([16 x i64]) align 16 %1) {
  %3 = ptrtoint ptr %1 to i64
  ret i64 %3
}
