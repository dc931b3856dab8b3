; iselfuzz check ppc-fastcc-byval-save-area.ll --target=ppc64-elfv1:pwr7 --selector=dag -O0 --function=f --args='ptr 0x8010000; 0x8010000 = [x00 * 64]'
; expected: void
; actual:   fault: SIGSEGV
target datalayout = "E-m:e-Fi64-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512"
target triple = "powerpc64-unknown-linux-gnu"

define void @f(ptr %0) {
  call fastcc void @callee(ptr byval([8 x i64]) align 8 %0)
  ret void
}

define fastcc void @callee(ptr byval([8 x i64]) align 8 %0) {
  ret void
}
