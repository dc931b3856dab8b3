; The artifact combiner takes a step for each piece that the shuffle was lowered
; to. That is far more steps than the function had registers, and still no loop.
; RUN: exits 0 iselfuzz-toy check %s -O0 --selector gisel | FileCheck %s
; CHECK: gisel: pass

define <128 x i8> @f() {
  %splat = shufflevector <128 x i32> zeroinitializer, <128 x i32> poison, <128 x i32> zeroinitializer
  %bytes = trunc <128 x i32> %splat to <128 x i8>
  %one = sub <128 x i8> %bytes, %bytes
  %other = sub <128 x i8> %bytes, %bytes
  %either = select i1 false, <128 x i8> %one, <128 x i8> %other
  ret <128 x i8> %either
}
