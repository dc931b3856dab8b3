; iselfuzz check rv-outliner-barrier.ll --target=riscv64:i --selector=dag -O1 --function=f
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define void @f(i64 %0) {
  %2 = call i192 @callee3(i64 %0, i64 0)
  ret void
}

define i192 @callee3(i64 %0, i64 %1) #0 {
  %3 = zext i64 %0 to i96
  %4 = call i96 @llvm.ctlz.i96(i96 %3, i1 false)
  %5 = zext i96 %4 to i192
  ret i192 %5
}

declare i96 @llvm.ctlz.i96(i96, i1)

attributes #0 = { minsize }
