; iselfuzz check x86-umul-fix-sat-i256.ll --target=x86_64 -mattr= --selector=dag -O0 --args='i256 -53338510876423167135931949654499054994816906587702932448006747004965358776474'
; expected: i256 -1
; actual:   i256 9115067484469861151707085699689797863636171490234699143444089997982412086986
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i256 @f(i256 %0) {
  %2 = call i256 @llvm.umul.fix.sat.i256(i256 %0, i256 -1, i32 255)
  ret i256 %2
}

declare i256 @llvm.umul.fix.sat.i256(i256, i256, i32)
