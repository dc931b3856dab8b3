; A call through a chosen pointer, in tail position.
define i32 @f(i32 %a, i32 %b) {
  %odd = trunc i32 %b to i1
  %callee = select i1 %odd, ptr @twice, ptr @negate
  %sum = add i32 %a, %b
  %r = tail call i32 %callee(i32 %sum)
  ret i32 %r
}

define internal i32 @twice(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

define internal i32 @negate(i32 %x) {
  %r = sub i32 0, %x
  ret i32 %r
}
