define i1 @f(double %x, double %y, double %bound) {
  %first = fcmp olt double %x, %bound
  %second = fcmp olt double %y, %bound
  %r = or i1 %first, %second
  ret i1 %r
}
