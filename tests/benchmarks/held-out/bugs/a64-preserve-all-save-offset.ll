declare void @other()

define preserve_allcc void @f() "frame-pointer"="all" {
  call void @other()
  call void asm sideeffect "", "~{x19},~{x20},~{x21},~{x22},~{x23},~{x24},~{x25},~{x26},~{x27},~{x28}"()
  ret void
}
