define i32 @f(i1 %c) {
  %n = select i1 %c, i32 4, i32 1
  %real = uitofp i32 %n to x86_fp80
  %scaled = fmul x86_fp80 %real, 0xK4000C000000000000000
  %r = fptosi x86_fp80 %scaled to i32
  ret i32 %r
}
