// Compiles and runs small IR programs, for the tests of the runners.

#pragma once

#include "target/compile/Compiler.h"
#include "target/compile/Pipeline.h"
#include "target/exec/Arena.h"
#include "target/exec/ProcessRunner.h"
#include "tests/unit/TestSupport.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

namespace iselfuzz {

inline std::string compileTestObject(const TargetSpec &Spec, StringRef Text) {
  TestCase Case{CaseKind::IR, Text.str()};
  CompileOptions Options{.Target = Spec, .Mode = CompileMode::Quick};
  if (Spec.LlcOptions.empty())
    return must(compileInProcess(Case, Options)).Output;
  // Options hold only in a worker.
  Worker Host;
  return must(Compiler(Toolchain::linked(), Host).compile(Case, Options))
      .Output;
}

inline endianness byteOrderOf(const TargetSpec &Spec) {
  return dataLayoutOf(Spec).isBigEndian() ? endianness::big
                                          : endianness::little;
}

/// One for each architecture, byte order and way of linking.
inline constexpr const char *TargetsWithBuiltRunners[] = {
    "s390x",      "loongarch64", "loongarch32",   "mips",    "mipsel:pic",
    "mips:r6",    "mips64el",    "sparc",         "sparc64", "hexagon",
    "aarch64_be", "arm",         "arm:m0",        "armeb",   "thumbv8m",
    "ppc",        "ppc64-elfv1", "ppc64le:no-vsx"};

/// A test that runs once for each of a list of targets.
class TestWithRunner : public testing::TestWithParam<const char *> {
public:
  static std::string nameOf(const testing::TestParamInfo<const char *> &Info) {
    std::string Name = Info.param;
    std::ranges::replace_if(Name, [](char C) { return !isAlnum(C); }, '_');
    return Name;
  }

protected:
  Expected<StringMap<uint64_t>>
  load(ArrayRef<std::string> Modules,
       const StringMap<uint64_t> &Externals = {}) {
    std::vector<std::string> Objects;
    for (const std::string &Text : Modules)
      Objects.push_back(compileTestObject(Spec, Text));
    return Machine->load(to_vector_of<StringRef>(Objects), Externals);
  }

  TargetSpec Spec = testTarget(GetParam());
  const endianness Order = byteOrderOf(Spec);
  const unsigned WordWidth = dataLayoutOf(Spec).getPointerSizeInBits();
  std::unique_ptr<Runner> Machine = must(startProcessRunner(Spec));
};

} // namespace iselfuzz
