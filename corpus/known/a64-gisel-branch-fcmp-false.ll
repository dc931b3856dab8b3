define void @f(float %x, i1 %c, ptr %p) {
  %never = fcmp false float %x, 1.0
  %skip = or i1 %never, %c
  br i1 %skip, label %done, label %write
write:
  store i8 1, ptr %p
  br label %done
done:
  ret void
}
