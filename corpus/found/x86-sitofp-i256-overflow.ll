; iselfuzz check x86-sitofp-i256-overflow.ll --target=x86_64 -mattr= --selector=dag -O0 --args='i256 -57896044618658097711785492504343953926634992332820282019728792003956564819968'
; expected: float 0xFFF0000000000000
; actual:   float -5.000000e-01
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define float @f(i256 %0) {
  %2 = sitofp i256 %0 to float
  ret float %2
}
