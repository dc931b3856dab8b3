; Whole aggregates are loaded, selected and stored.
define void @f(ptr %p, ptr %out, { i16, [2 x i32] } %other, i32 %key) {
  %loaded = load { i16, [2 x i32] }, ptr %p
  %inner = extractvalue { i16, [2 x i32] } %loaded, 1, 1
  %less = icmp slt i32 %inner, %key
  %chosen = select i1 %less, { i16, [2 x i32] } %loaded, { i16, [2 x i32] } %other
  store { i16, [2 x i32] } %chosen, ptr %out
  ret void
}
