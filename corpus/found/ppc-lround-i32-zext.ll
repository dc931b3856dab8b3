; iselfuzz check ppc-lround-i32-zext.ll --target=ppc64le:pwr8 --selector=dag -O0 --args='float -1.0'
; expected: i64 4294967295
; actual:   i64 -1
target datalayout = "e-m:e-Fn32-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512"
target triple = "powerpc64le-unknown-linux-gnu"

define i64 @f(float %x) {
  %n = call i32 @llvm.lround.i32.f32(float %x)
  %r = zext i32 %n to i64
  ret i64 %r
}

declare i32 @llvm.lround.i32.f32(float)
