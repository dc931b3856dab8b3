#include "support/LLVMBuild.h"

#include "llvm/Support/CommandLine.h"

namespace iselfuzz {

LLVMBuild LLVMBuild::linked() {
  // The library's own word: our compiler flags need not be LLVM's.
  ArrayRef<StringRef> Traits = cl::getCompilerBuildConfig();
  return {.Optimized = !is_contained(Traits, "+unoptimized"),
          .Assertions = is_contained(Traits, "+assertions"),
          .ExpensiveChecks = is_contained(Traits, "+expensive-checks")};
}

LLVMBuild LLVMBuild::fromBanner(StringRef Banner) {
  return {.Optimized = !Banner.contains("DEBUG build"),
          .Assertions = Banner.contains("build with assertions")};
}

double LLVMBuild::slowdown() const {
  return (Optimized ? 1 : 10) * (Assertions ? 2 : 1) *
         (ExpensiveChecks ? 5 : 1);
}

} // namespace iselfuzz
