; iselfuzz check x86-branch-fcmp-true.ll --target=x86_64 --selector=gisel -O0 --args='i1 false, float 0.0'
; expected: i32 1
; actual:   fault: SIGSEGV
define i32 @f(i1 %c, float %x) {
  %always = fcmp true float %x, %x
  %either = or i1 %c, %always
  br i1 %either, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}
