; iselfuzz check amdgcn-urem-24-bits.ll --target=amdgcn:gfx900 --selector=dag -O1 --args='i32 14313623'
; expected: i32 23
; actual:   i32 16777215
define i32 @f(i32 %0) minsize {
  %2 = and i32 %0, 16777215
  %3 = urem i32 %2, 24
  ret i32 %3
}
