; iselfuzz check s390-memmove-i8-length.ll --target=s390x:z13 --selector=dag -O0 --args='i64 -256, ptr 0x8030000, ptr 0x8040000; 0x8030000 = [x00]; 0x8040000 = [x00]'
; expected: void
; actual:   fault: SIGSEGV
target datalayout = "E-S64-m:e-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64"

define void @f(i64 %0, ptr %1, ptr %2) {
  %4 = trunc i64 %0 to i8
  call void @llvm.memmove.p0.p0.i8(ptr %1, ptr %2, i8 %4, i1 false)
  ret void
}

declare void @llvm.memmove.p0.p0.i8(ptr, ptr, i8, i1)
