; iselfuzz check arm-mve-tail-predication-negative.ll --target=thumbv8m:mve.fp --selector=dag -O2 --args='ptr 0x8010000, i32 -4; 0x8010000 = [x00 * 16]'
; expected: void
; actual:   fault: SIGSEGV
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv8.1m.main-unknown-none-eabihf"

define void @f(ptr %start, i32 %count) {
entry:
  br label %loop

loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  %left = phi i32 [ %count, %entry ], [ %rest, %loop ]
  %mask = call <4 x i1> @llvm.arm.mve.vctp32(i32 %left)
  call void @llvm.masked.store.v4i32.p0(<4 x i32> splat (i32 1), ptr align 4 %p, <4 x i1> %mask)
  %next = getelementptr i8, ptr %p, i32 16
  %rest = add i32 %left, -4
  %more = icmp sgt i32 %left, 4
  br i1 %more, label %loop, label %done

done:
  ret void
}
