; iselfuzz check msp430-mul-fix.ll --target=msp430 --selector=dag -O2 --args='i32 0, i32 0'
; expected: i32 0
; actual:   i32 -1
target datalayout = "e-m:e-p:16:16-i32:16-i64:16-f32:16-f64:16-a:8-n8:16-S16"
target triple = "msp430"

define i32 @f(i32 %0, i32 %1) {
  %3 = call i32 @llvm.umul.fix.sat.i32(i32 %0, i32 %1, i32 1)
  ret i32 %3
}

declare i32 @llvm.umul.fix.sat.i32(i32, i32, i32)
