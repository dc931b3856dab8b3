; Options: --target aarch64:neon --selector dag -O2
; The 64-bit form is BIF where it should be BIT.
define <2 x i32> @f(<2 x i32> %a, <2 x i32> %b, <2 x i32> %x, <2 x i32> %y) nounwind {
  %c = icmp ugt <2 x i32> %a, %b
  %l = select <2 x i1> %c, <2 x i32> %x, <2 x i32> %y
  %h = select <2 x i1> %c, <2 x i32> %y, <2 x i32> %x
  %r = sub <2 x i32> %l, %h
  ret <2 x i32> %r
}
