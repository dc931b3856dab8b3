define i32 @f(i32 %x) {
  %r = call tailcc i32 @forward(i32 %x, i32 0, i32 0, i32 0, i32 0, i32 0, i32 1)
  ret i32 %r
}

define tailcc i32 @forward(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g) {
  %r = musttail call tailcc i32 @last(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 %a)
  ret i32 %r
}

define tailcc i32 @last(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g) {
  ret i32 %g
}
