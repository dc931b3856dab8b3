; iselfuzz check x86-select-half.ll --target=x86_64 -mattr= --selector=gisel -O0
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define half @f(i1 %0, half %1, half %2) {
  %4 = select i1 %0, half %1, half %2
  ret half %4
}
