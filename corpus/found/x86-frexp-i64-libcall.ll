; iselfuzz check x86-frexp-i64-libcall.ll --target=x86_64 --selector=dag -O0 --args='float 0.25'
; expected: i64 -1
; actual:   i64 4294967295
define i64 @f(float %x) {
  %parts = call { float, i64 } @llvm.frexp.f32.i64(float %x)
  %r = extractvalue { float, i64 } %parts, 1
  ret i64 %r
}

declare { float, i64 } @llvm.frexp.f32.i64(float)
