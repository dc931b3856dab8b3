define i64 @f(i64 %x) {
  %r = call tailcc i64 @forward(i64 %x)
  ret i64 %r
}

define tailcc i64 @forward(i64 %x) {
  %r = tail call tailcc i64 @last(i64 %x, i64 1, i64 2, i64 3, i256 4, i256 5, i64 6)
  ret i64 %r
}

define tailcc i64 @last(i64 %a, i64 %b, i64 %c, i64 %d, i256 %e, i256 %f, i64 %g) {
  ret i64 %a
}
