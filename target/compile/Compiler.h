// The compiler under test: the linked LLVM in a worker, or somebody's llc.

#pragma once

#include "support/ForkServer.h"
#include "support/LLVMBuild.h"
#include "support/Worker.h"
#include "target/compile/CompileFailure.h"
#include "target/compile/CompileOptions.h"

namespace iselfuzz {

/// The oldest llc that can be tested. A reproducer's IR is written for it too.
inline constexpr unsigned OldestLlc = 16;

/// Which LLVM is under test.
struct Toolchain {
  /// The path of an external llc, or "" for the linked LLVM.
  std::string Llc;
  unsigned Major = 0;
  /// Such as "22.1.8".
  std::string Version;
  /// The commit that it was built from, where it tells.
  std::string Revision;
  LLVMBuild Build;

  bool isLinked() const { return Llc.empty(); }
  static Toolchain linked();
  /// Asks the program \p Llc for its version. "" gives the linked LLVM.
  static Expected<Toolchain> find(StringRef Llc);
};

struct CompileResult {
  /// The object file or the assembly, unless it failed.
  std::string Output;
  std::optional<CompileFailure> Failure;
  /// What CompileOptions::Probes asked for.
  Coverage Reached;
};

/// One thread owns a compiler. No case can take that thread down.
class Compiler {
public:
  Compiler(Toolchain Tools, Worker &Host)
      : Tools(std::move(Tools)), Host(Host) {}

  /// \p Case must be in a form that the toolchain reads. An error means that
  /// the compiler could not be started.
  Expected<CompileResult> compile(const TestCase &Case,
                                  const CompileOptions &Options);
  /// The same for each of \p Cases, and faster than one by one.
  Expected<std::vector<CompileResult>>
  compileEach(ArrayRef<TestCase> Cases, const CompileOptions &Options);

  const Toolchain Tools;
  Worker &Host;
  /// If set, every compile gets this many times a quick compile's CPU time,
  /// whatever its mode.
  std::optional<double> TimeLimitFactor;

private:
  double secondsFor(const TestCase &Case, CompileMode Mode) const;
  Expected<std::vector<CompileResult>>
  compileInWorker(ArrayRef<TestCase> Cases, const CompileOptions &Options);
  Expected<CompileResult> compileWithLlc(const TestCase &Case,
                                         const CompileOptions &Options);

  ForkServer QuickLlc;
};

/// The CPU time after which a compile of \p Case counts as a hang.
double compileSeconds(const TestCase &Case, CompileMode Mode);

/// The CPU time that the linked LLVM's passes have taken in all compiles that
/// came to an end.
double codegenSecondsUsed();

} // namespace iselfuzz
