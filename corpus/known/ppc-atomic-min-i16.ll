define void @f(ptr %p, i64 %x) {
  %cut = trunc i64 %x to i16
  %old = atomicrmw min ptr %p, i16 %cut monotonic
  ret void
}
