; iselfuzz check amdgcn-perm-sign-bytes.ll --target=amdgcn -mcpu=gfx803 --selector=dag -O2 --args='ptr 0x8010004; 0x8010004 = [x0000ffff]'
; expected: i32 -1
; actual:   i32 65535
define i32 @f(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 2
  %second = load i16, ptr %q, align 2
  %low = sext i16 %second to i32
  %first = load i16, ptr %p, align 4
  %wide = zext i16 %first to i32
  %high = shl i32 %wide, 16
  %r = or i32 %low, %high
  ret i32 %r
}
