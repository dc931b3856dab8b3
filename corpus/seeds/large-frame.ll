; Offsets in a realigned frame that fit no immediate field.
define i64 @f(i64 %a, i16 %b) {
  %frame = alloca [9000 x i8], align 64
  %far = getelementptr i8, ptr %frame, i64 8200
  %near = getelementptr i8, ptr %frame, i64 2046
  store volatile i64 %a, ptr %far
  store volatile i16 %b, ptr %near
  %x = load volatile i64, ptr %far
  %y = load volatile i16, ptr %near
  %wide = sext i16 %y to i64
  %r = sub i64 %x, %wide
  ret i64 %r
}
