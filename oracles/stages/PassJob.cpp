// Carries a pass check to a worker, and its report back.

#include "oracles/stages/PassCheck.h"

#include "target/compile/Compiler.h"

#include "llvm/IR/Function.h"

namespace iselfuzz {

// What points into this process, or into its interpreter, stays behind.
static auto carriedFields(Lane &Item) {
  return std::tie(Item.Bits, Item.Unspecified, Item.Poison, Item.IsNaN);
}
static auto carriedFields(RefValue &Item) { return std::tie(Item.Lanes); }
static auto carriedFields(RefOutcome &Item) {
  return std::tie(Item.Result, Item.Buffers, Item.Globals, Item.Steps);
}

static Expected<PassReport>
checkInWorker(const std::pair<PassQuestion, unsigned> &Request) {
  const auto &[Question, OptLevel] = Request;
  CompileOptions Options{Question.Target, OptLevel, Selector::GlobalISel,
                         CompileMode::Quick};
  return checkPassesInProcess(Question, [&](PassObserver Observer) {
    return compileInProcess(Question.Case, Options, Observer);
  });
}
static const Job CheckJob("check-passes", checkInWorker);

Expected<PassReport> checkPasses(const TestCase &Case,
                                 const CompileOptions &Options,
                                 const Function &Reference,
                                 ArrayRef<Trial> Trials, PassCheckMode Purpose,
                                 Worker &Checker) {
  double CpuSeconds = 2 + 4 * compileSeconds(Case, Options.Mode);
  PassQuestion Question{Case, Options.Target, Reference.getName().str(),
                        "",   Trials,         Purpose};
  raw_string_ostream(Question.Signature) << *Reference.getFunctionType();
  return Checker.run(CheckJob, {std::move(Question), Options.OptLevel},
                     CpuSeconds);
}

} // namespace iselfuzz
