// Turns a case into verdicts.

#pragma once

#include "oracles/core/Oracle.h"
#include "oracles/execution/LoneCallRunner.h"

namespace iselfuzz {

class Laboratory;

/// One thread owns a judge, with its worker and its runners. An error from it
/// is about the input or the machine: what a compiler does is a Judgement.
class Judge {
public:
  /// \p Before is the compiler before a patch, if there is one to compare with.
  explicit Judge(Toolchain Tools = Toolchain::linked(),
                 const std::optional<Toolchain> &Before = std::nullopt);
  ~Judge();

  /// See Subject::create. One subject serves every level and selector.
  Expected<std::unique_ptr<Subject>> prepare(const TestCase &Case,
                                             StringRef Function,
                                             const TargetSpec &Target,
                                             const InputPlan &Inputs = {}) {
    return Subject::create(
        Case, Function, Target, Inputs, Compile.Tools, Host,
        std::bind_front(&LoneCallRunner::surround, &LoneCalls));
  }

  /// A finding made with CompileMode::Quick is a suspicion until it is made
  /// again with CompileMode::Thorough.
  Expected<Judgement> judge(Subject &Tested, Selector Which, unsigned OptLevel,
                            CompileMode Mode, Probing Probes = Probing::None);
  /// Sees each compile of a batch, and says whether its code is to be judged.
  using CodeFilter = function_ref<bool(Subject &, const CompileResult &)>;

  /// The same for each of \p Batch, which share a target. Each stage is done
  /// for all before the next begins, and so finds its code in the caches.
  Expected<std::vector<Judgement>> judgeEach(ArrayRef<Subject *> Batch,
                                             Selector Which, unsigned OptLevel,
                                             CompileMode Mode, Probing Probes,
                                             CodeFilter IsWanted = nullptr);

  /// Completes the blame of \p Seen, a miscompile that \p Tested has on its
  /// only trial. That takes up to a few seconds.
  void inquire(Subject &Tested, Selector Which, unsigned OptLevel,
               Judgement &Seen);

  /// Fails if code for \p Target is to be run and cannot be.
  Error checkCanRun(const TargetSpec &Target);

  Worker Host;
  Compiler Compile;
  LoneCallRunner LoneCalls{Compile};
  /// See CompiledCode.
  bool WantsBlame = true;
  /// Judges with the compiler before the patch. Null if there is none.
  std::unique_ptr<Judge> Baseline;

private:
  Expected<Judgement> judgeResult(Subject &Tested, CompileResult Compiled,
                                  const CompileOptions &Options);
  Expected<Judgement> judgeCode(const CompiledCode &Code);
  Expected<Judgement> excuseLibraryNames(Judgement Found, Subject &Tested,
                                         const CompileOptions &Options);

  std::vector<std::unique_ptr<Oracle>> Oracles;
  std::unique_ptr<Laboratory> Lab;
};

} // namespace iselfuzz
