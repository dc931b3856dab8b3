; iselfuzz check x86-strict-lround-half.ll --target=x86_64 --selector=dag -O0 --args='half 0xH4000'
; expected: i64 2
; actual:   i64 1073741824
define i64 @f(half %x) strictfp {
  %r = call i64 @llvm.experimental.constrained.lround.i64.f16(half %x, metadata !"fpexcept.strict") strictfp
  ret i64 %r
}

declare i64 @llvm.experimental.constrained.lround.i64.f16(half, metadata)
