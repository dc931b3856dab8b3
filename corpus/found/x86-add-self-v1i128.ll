; iselfuzz check x86-add-self-v1i128.ll --target=x86_64 -mattr= --selector=dag -O0
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define <1 x i128> @f(<1 x i8> %0) {
  %2 = zext <1 x i8> %0 to <1 x i128>
  %3 = zext <1 x i8> %0 to <1 x i128>
  %4 = add <1 x i128> %3, %2
  ret <1 x i128> %4
}
