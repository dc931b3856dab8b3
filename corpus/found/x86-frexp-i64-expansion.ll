; iselfuzz check x86-frexp-i64-expansion.ll --target=x86_64 --selector=dag -O0 --args='half 0xH0001'
; expected: i64 -23
; actual:   i64 4294967273
define i64 @f(half %x) {
  %parts = call { half, i64 } @llvm.frexp.f16.i64(half %x)
  %r = extractvalue { half, i64 } %parts, 1
  ret i64 %r
}

declare { half, i64 } @llvm.frexp.f16.i64(half)
