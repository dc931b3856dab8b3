; iselfuzz check x86-load-combine-lane-offset.ll --target=x86_64 -mattr= --selector=dag -O2 --args='ptr 0x8010000; 0x8010000 = [x11223344]'
; expected: i16 8755
; actual:   i16 4386
define i16 @f(ptr %p) {
  %v = load <2 x i8>, ptr %p, align 1
  %e = extractelement <2 x i8> %v, i32 1
  %q = getelementptr i8, ptr %p, i64 2
  %b = load i8, ptr %q, align 1
  %ew = zext i8 %e to i16
  %high = shl i16 %ew, 8
  %low = zext i8 %b to i16
  %r = or i16 %low, %high
  ret i16 %r
}
