; QEMU 7.2 fails an assertion on vfncvt.rtz.x.f.w, and the program gets SIGSEGV.
; RUN: iselfuzz check %s --target riscv64:v --selector dag -O0 > %t || test $? -eq 3
; RUN: FileCheck %s < %t
; CHECK: dag: {{pass|inconclusive}}

define <2 x i8> @f(<2 x float> %x) {
  %r = fptosi <2 x float> %x to <2 x i8>
  ret <2 x i8> %r
}
