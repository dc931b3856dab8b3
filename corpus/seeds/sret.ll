; A result that travels through memory.
define void @f(ptr sret({ i32, i8, i64 }) %out, i32 %a, i8 %b) {
  %wide = zext i32 %a to i64
  %square = mul i64 %wide, %wide
  %s0 = insertvalue { i32, i8, i64 } poison, i32 %a, 0
  %s1 = insertvalue { i32, i8, i64 } %s0, i8 %b, 1
  %s2 = insertvalue { i32, i8, i64 } %s1, i64 %square, 2
  store { i32, i8, i64 } %s2, ptr %out
  ret void
}
