define i64 @fourth(i64 %a, i64 %b, i64 %c, i64 %d, i8 signext %e) noinline {
  ret i64 %d
}
define i64 @f(i64 %x, i8 %y) {
  %r = call i64 @fourth(i64 1, i64 2, i64 3, i64 %x, i8 signext %y)
  ret i64 %r
}
