@real = global i32 0
@other = alias i32, ptr @real

define void @f() {
  store i32 12345, ptr @other
  ret void
}
