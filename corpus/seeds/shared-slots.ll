; Two objects whose lifetimes let them share a stack slot.
define i32 @f(i32 %a, i64 %b) {
  %first = alloca i32
  %second = alloca i64
  call void @llvm.lifetime.start.p0(ptr %first)
  store volatile i32 %a, ptr %first
  %x = load i32, ptr %first
  call void @llvm.lifetime.end.p0(ptr %first)
  call void @llvm.lifetime.start.p0(ptr %second)
  store volatile i64 %b, ptr %second
  %y = load i32, ptr %second
  call void @llvm.lifetime.end.p0(ptr %second)
  %r = mul i32 %x, %y
  ret i32 %r
}
