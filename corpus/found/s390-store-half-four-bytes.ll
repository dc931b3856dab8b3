; iselfuzz check s390-store-half-four-bytes.ll --target=s390x:z13 --selector=dag -O0 --args='ptr 0x8010000, half 0.0; 0x800fffe = [x11223344]'
; expected: at argument 1 + 0: 33 44
; actual:   at argument 1 + 0: 00 00
target datalayout = "E-m:e-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64"
target triple = "s390x-unknown-linux-gnu"

define void @f(ptr %p, half %x) {
  %before = getelementptr half, ptr %p, i64 -1
  store half %x, ptr %before
  ret void
}
