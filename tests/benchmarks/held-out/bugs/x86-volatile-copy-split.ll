define void @f(ptr noalias %from, ptr noalias %to, i32 %x) {
  %field = getelementptr i8, ptr %from, i64 4
  store i32 %x, ptr %field
  %all = load volatile <4 x i32>, ptr %from, align 4
  store volatile <4 x i32> %all, ptr %to, align 4
  ret void
}
