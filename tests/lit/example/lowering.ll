; Toy's lowering is right where the plain way would be wrong.
; RUN: iselfuzz-toy check %s -O0 --selector dag | FileCheck %s

; CHECK: @beside_poison {{.*}}: pass
define <2 x i16> @beside_poison(<2 x i16> %x) {
  %difference = sub nuw <2 x i16> <i16 1, i16 1>, %x
  %twice = shl <2 x i16> %difference, <i16 1, i16 1>
  ret <2 x i16> %twice
}

; CHECK: @saturates {{.*}}: pass
define i64 @saturates(i64 %x) {
  %square = call i64 @llvm.umul.fix.sat.i64(i64 %x, i64 %x, i32 38)
  ret i64 %square
}
