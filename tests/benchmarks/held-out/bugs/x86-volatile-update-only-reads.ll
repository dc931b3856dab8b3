define i32 @f(ptr %p) {
  %r = atomicrmw volatile or ptr %p, i32 0 seq_cst
  ret i32 %r
}
