; iselfuzz check x86-return-third-float.ll --target=x86_64 -mattr= --selector=gisel -O0
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define { float, float, float } @f(float %0) {
  %2 = fneg float %0
  %3 = insertvalue { float, float, float } zeroinitializer, float %2, 2
  ret { float, float, float } %3
}
