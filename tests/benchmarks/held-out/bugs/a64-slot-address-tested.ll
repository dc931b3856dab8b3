define i32 @f(ptr %p) {
entry:
  %slot = alloca i32
  %scalable = alloca <vscale x 4 x i32>
  store volatile <vscale x 4 x i32> zeroinitializer, ptr %scalable
  %is.null = icmp eq ptr %slot, null
  br i1 %is.null, label %never, label %always

never:
  store volatile i32 3, ptr %p
  ret i32 1

always:
  ret i32 2
}
