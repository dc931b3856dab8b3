; Options: --target x86_64:baseline --selector dag -O2
; A shift by zero leaves the flags as they were.
define i32 @f(i32 %x, i32 %n, i32 %other) nounwind {
  %count = and i32 %n, 7
  %s = lshr i32 %x, %count
  %c = icmp eq i32 %s, 0
  %r = select i1 %c, i32 %other, i32 %s
  ret i32 %r
}
