; Loads and stores with a stride of two.
define void @f(ptr %p, ptr %out) {
  %all = load <8 x i32>, ptr %p, align 4
  %even = shufflevector <8 x i32> %all, <8 x i32> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  %odd = shufflevector <8 x i32> %all, <8 x i32> poison, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  %sum = add <4 x i32> %even, %odd
  %difference = sub <4 x i32> %even, %odd
  %woven = shufflevector <4 x i32> %sum, <4 x i32> %difference,
      <8 x i32> <i32 0, i32 4, i32 1, i32 5, i32 2, i32 6, i32 3, i32 7>
  store <8 x i32> %woven, ptr %out, align 4
  ret void
}
