; iselfuzz check a64-maximumnum-bfloat-snan.ll --target=aarch64:neon --selector=dag -O0 --args='bfloat 0xRFF81, bfloat 0xR0000'
; expected: bfloat 0xR0000
; actual:   bfloat 0xRFFC1
define bfloat @f(bfloat %0, bfloat %1) {
  %3 = call bfloat @llvm.maximumnum.bf16(bfloat %1, bfloat %0)
  ret bfloat %3
}

declare bfloat @llvm.maximumnum.bf16(bfloat, bfloat)
