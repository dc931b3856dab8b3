; iselfuzz check x86-large-model-null-address.ll --target=x86_64 -code-model=large --selector=gisel -O0
; expected: i32 7
; actual:   fault: SIGSEGV
@g = dso_local constant i32 7

define i32 @f() {
  %r = load i32, ptr @g
  ret i32 %r
}
