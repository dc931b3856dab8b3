; iselfuzz check amdgcn-ctlz-select-i8.ll --target=amdgcn:gfx900 --selector=dag -O1 --args='i8 1'
; expected: i8 7
; actual:   i8 31
define i8 @f(i8 %x) {
  %zero = icmp eq i8 %x, 0
  %count = call i8 @llvm.ctlz.i8(i8 %x, i1 false)
  %r = select i1 %zero, i8 -1, i8 %count
  ret i8 %r
}

declare i8 @llvm.ctlz.i8(i8, i1)
