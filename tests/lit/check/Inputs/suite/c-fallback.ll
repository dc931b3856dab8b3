; RUN: llc -mtriple=arm64-apple-macosx -global-isel -global-isel-abort=2 < %s

define i32 @constant() {
  ret i32 12345
}
