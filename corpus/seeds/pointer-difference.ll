; Addresses as numbers.
define i64 @f(ptr %p, i32 %n) {
  %index = and i32 %n, 15
  %item = getelementptr { i32, i64, i32 }, ptr %p, i32 %index
  %high = ptrtoint ptr %item to i64
  %low = ptrtoint ptr %p to i64
  %bytes = sub i64 %high, %low
  %r = sdiv exact i64 %bytes, 24
  ret i64 %r
}
