define <4 x i32> @f(<4 x i32> %a, <4 x i32> %b, <4 x i32> %k) {
  %x = and <4 x i32> %a, <i32 255, i32 15, i32 7, i32 9>
  %y = and <4 x i32> %b, <i32 -256, i32 -16, i32 -8, i32 -10>
  %t = or <4 x i32> %x, %y
  %on = icmp slt <4 x i32> %k, zeroinitializer
  %r = select <4 x i1> %on, <4 x i32> %t, <4 x i32> %a
  ret <4 x i32> %r
}
