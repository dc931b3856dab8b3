define i12 @f(i12 %x) {
  %bit = and i12 %x, 1
  %zeros = call i12 @llvm.ctlz.i12(i12 %bit, i1 false)
  %r = lshr i12 %zeros, 3
  ret i12 %r
}

declare i12 @llvm.ctlz.i12(i12, i1)
