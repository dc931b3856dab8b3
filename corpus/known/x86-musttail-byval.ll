define i64 @f(i64 %x) {
  %slot = alloca i64
  store i64 %x, ptr %slot
  %r = call i64 @forward(ptr byval(i64) %slot)
  ret i64 %r
}

define i64 @forward(ptr byval(i64) %p) {
  %r = musttail call i64 @read(ptr byval(i64) %p)
  ret i64 %r
}

define i64 @read(ptr byval(i64) %p) {
  %r = load i64, ptr %p
  ret i64 %r
}
