; iselfuzz check x86-smax-i129.ll --target=x86_64 -mattr= --selector=gisel -O1
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i129 @f(i129 %0, i129 %1) {
  %3 = call i129 @llvm.smax.i129(i129 %0, i129 %1)
  %4 = or i129 %3, %1
  ret i129 %4
}

declare i129 @llvm.smax.i129(i129, i129)
