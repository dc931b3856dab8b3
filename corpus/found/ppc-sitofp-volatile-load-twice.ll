; iselfuzz check ppc-sitofp-volatile-load-twice.ll --target=ppc64le:pwr9 --selector=dag -O0 --args='ptr 0x8010000; 0x8010000 = [x00]'
; expected: only the program's volatile accesses
; actual:   a volatile read of 1 byte more
define float @f(ptr %p) {
  %byte = load volatile i8, ptr %p, align 1
  %r = sitofp i8 %byte to float
  ret float %r
}
