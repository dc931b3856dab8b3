; Values of three register classes outlive a call.
define double @f(i64 %a, double %x, <4 x i32> %v) {
  %before = mul i64 %a, 77
  %lanes = add <4 x i32> %v, <i32 1, i32 2, i32 3, i32 4>
  %got = call i64 @flip(i64 %a)
  %lane = extractelement <4 x i32> %lanes, i32 2
  %wide = zext i32 %lane to i64
  %mixed = xor i64 %got, %before
  %sum = add i64 %mixed, %wide
  %real = sitofp i64 %sum to double
  %r = fsub double %real, %x
  ret double %r
}

define i64 @flip(i64 %x) {
  %r = xor i64 %x, -1
  ret i64 %r
}
