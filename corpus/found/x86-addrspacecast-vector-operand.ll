; iselfuzz check x86-addrspacecast-vector-operand.ll --target=x86_64 -mattr= --selector=dag -O0
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define <2 x ptr addrspace(272)> @f(<2 x ptr addrspace(271)> %0) {
  %2 = addrspacecast <2 x ptr addrspace(271)> %0 to <2 x ptr addrspace(272)>
  ret <2 x ptr addrspace(272)> %2
}
