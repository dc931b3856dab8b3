; iselfuzz check x86-strict-bfloat-libcall.ll --target=x86_64 --selector=dag -O0 --args='float 1.0'
; expected: i16 16256
; actual:   i16 0
define i16 @f(float %0) strictfp {
  %2 = call bfloat @llvm.experimental.constrained.fptrunc.bf16.f32(float %0, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  %3 = bitcast bfloat %2 to i16
  ret i16 %3
}

declare bfloat @llvm.experimental.constrained.fptrunc.bf16.f32(float, metadata, metadata)
