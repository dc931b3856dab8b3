define <2 x i32> @f(<2 x double> %v) {
  %parts = call { <2 x double>, <2 x i32> } @llvm.frexp.v2f64.v2i32(<2 x double> %v)
  %r = extractvalue { <2 x double>, <2 x i32> } %parts, 1
  ret <2 x i32> %r
}

declare { <2 x double>, <2 x i32> } @llvm.frexp.v2f64.v2i32(<2 x double>)
