; iselfuzz check x86-musttail-stack-argument.ll --target=x86_64 -mattr= --selector=dag -O0 --function=f --args='double 1.000000e+00'
; expected: i32 1
; actual:   i32 0
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(double %0) {
  %2 = call tailcc zeroext i32 @forward4(double 0.000000e+00, double 0.000000e+00, double 0.000000e+00, double 0.000000e+00, double %0, double 0.000000e+00, double 0.000000e+00, double 0.000000e+00, double 0.000000e+00)
  ret i32 %2
}

define tailcc zeroext i32 @callee1(double %0, double %1, double %2, double %3, double %4, double %5, double %6, double %7, double %8) {
  %10 = call i32 @llvm.fptosi.sat.i32.f64(double %8)
  ret i32 %10
}

declare i32 @llvm.fptosi.sat.i32.f64(double)

define tailcc zeroext i32 @forward4(double %0, double %1, double %2, double %3, double %4, double %5, double %6, double %7, double %8) {
  %10 = musttail call tailcc zeroext i32 @callee1(double 0.000000e+00, double 0.000000e+00, double 0.000000e+00, double 0.000000e+00, double 0.000000e+00, double 0.000000e+00, double 0.000000e+00, double 0.000000e+00, double %4)
  ret i32 %10
}
