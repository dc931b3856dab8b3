; A callee changes its copy of a struct, and the caller's stays.
define i64 @f(i64 %a, i16 %b) {
  %s = alloca { i64, i16, [3 x i32] }, align 8
  store i64 %a, ptr %s
  %field = getelementptr i8, ptr %s, i64 8
  store i16 %b, ptr %field
  %r = call i64 @bump(ptr byval({ i64, i16, [3 x i32] }) align 8 %s)
  %old = load i64, ptr %s
  %x = xor i64 %r, %old
  ret i64 %x
}

define internal i64 @bump(ptr byval({ i64, i16, [3 x i32] }) align 8 %s) {
  %field = getelementptr i8, ptr %s, i64 8
  %b = load i16, ptr %field
  %wide = sext i16 %b to i64
  store volatile i64 %wide, ptr %s
  ret i64 %wide
}
