; This llc adds where it should subtract. Reduction simplifies the program, its
; types, its flags and its input.
; RUN: env SPOIL=compute iselfuzz reduce %s --target x86_64:avx2 --selector dag \
; RUN:   --llc spoilt-llc --no-llvm-reduce -o %t.ll > %t.out
; RUN: FileCheck %s --check-prefix=TOLD < %t.out
; RUN: FileCheck %s < %t.ll
; RUN: env SPOIL=compute exits 1 iselfuzz check %t.ll --selector dag --llc spoilt-llc

; TOLD:      from 4 instructions to 1
; TOLD-NEXT: title: [X86] sub of i8 gives the wrong sign
; TOLD-NEXT: signature: miscompile any dag: [sub]
; TOLD-NEXT: command: {{.*}}spoilt-llc -mtriple=x86_64-unknown-linux-gnu -O0
; TOLD-NEXT: input: i8 0, i8 1
; TOLD-NEXT: expected: i8 -1
; TOLD-NEXT: actual: i8 1

; CHECK:      define i8 @f(i8 %{{.*}}, i8 %{{.*}}) {
; CHECK-NEXT:   sub i8
; CHECK-NEXT:   ret i8

define <2 x i32> @f(<2 x i32> %x, <2 x i32> %y, ptr %p) {
  %divisor = or <2 x i32> %y, splat (i32 1)
  %wrong = sub <2 x i32> %x, %divisor
  %quotient = udiv <2 x i32> %wrong, %divisor
  store <2 x i32> %quotient, ptr %p
  ret <2 x i32> %divisor
}
