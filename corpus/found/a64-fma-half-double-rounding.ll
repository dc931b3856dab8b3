; iselfuzz check a64-fma-half-double-rounding.ll --target=aarch64:neon --selector=gisel -O0 --args='half 0xH0001, half 0xHC520, half 0xH4FE0'
; expected: half 0xHD90B
; actual:   half 0xHD90C
define half @f(half %0, half %1, half %2) {
  %4 = call half @llvm.fma.f16(half %2, half %1, half %0)
  ret half %4
}

declare half @llvm.fma.f16(half, half, half)
