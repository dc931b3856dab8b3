; Two objects whose lifetimes let them share a stack slot.
define i32 @f(i32 %a, i64 %b) {
  %first = alloca i32
  %second = alloca i64
  call void @llvm.lifetime.start.p0(i64 4, ptr %first)
  store volatile i32 %a, ptr %first
  %x = load i32, ptr %first
  call void @llvm.lifetime.end.p0(i64 4, ptr %first)
  call void @llvm.lifetime.start.p0(i64 8, ptr %second)
  store volatile i64 %b, ptr %second
  %y = load i32, ptr %second
  call void @llvm.lifetime.end.p0(i64 8, ptr %second)
  %r = mul i32 %x, %y
  ret i32 %r
}

; With the sizes that LLVM 19 needs, and 22 drops.
declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.lifetime.end.p0(i64, ptr)
