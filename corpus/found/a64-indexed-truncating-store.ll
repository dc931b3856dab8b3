; iselfuzz check a64-indexed-truncating-store.ll --target=aarch64:neon --selector=gisel -O1 --args='ptr 0x8010000, i24 0; 0x8010000 = [xa5 * 16]'
; expected: at argument 1 + 11: a5
; actual:   at argument 1 + 11: the high byte of the register
define ptr @f(ptr %p, i24 %x) {
  %q = getelementptr i8, ptr %p, i64 8
  store i24 %x, ptr %q, align 4
  ret ptr %q
}
