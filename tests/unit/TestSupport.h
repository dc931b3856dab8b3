// What many unit tests need.

#pragma once

#include "target/profile/Backend.h"
#include "target/profile/TargetChoice.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

// Tests are quick to run and slow to optimize. -O0 would not go with the
// precompiled header.
#pragma clang optimize off

namespace iselfuzz {

/// The value, which the test cannot do without.
template <typename T> T must(Expected<T> Result) {
  if (!Result)
    report_fatal_error(Result.takeError());
  return std::move(*Result);
}

/// The error's message, or "" if there is none.
template <typename T> std::string errorOf(Expected<T> Result) {
  return toString(Result.takeError());
}

/// Such as "aarch64" or "x86_64:avx2".
inline TargetSpec testTarget(StringRef Name) {
  return must(chooseTarget(Name));
}

inline std::unique_ptr<Module> parseTestModule(StringRef Text,
                                               LLVMContext &Context) {
  SMDiagnostic Mistake;
  std::unique_ptr<Module> M = parseAssemblyString(Text, Mistake, Context);
  if (!M)
    report_fatal_error(Mistake.getMessage() + ": " + Mistake.getLineContents());
  return M;
}

} // namespace iselfuzz
