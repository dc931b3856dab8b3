; iselfuzz check x86-seq-cst-store.ll --target=x86_64 --selector=gisel -O0 --args='ptr 0x8010000, i32 1; 0x8010000 = [x00000000]'
; expected: a seq_cst write of 4 bytes
; actual:   a release write of 4 bytes
define void @f(ptr %p, i32 %x) {
  store atomic i32 %x, ptr %p seq_cst, align 4
  ret void
}
