// Carries a pass check to a worker, and its report back.

#include "oracles/stages/PassCheck.h"

#include "target/compile/Compiler.h"
#include "target/profile/Backend.h"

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
  CompileOptions Options{Question.Target, OptLevel, Question.Which,
                         CompileMode::Quick};
  auto Compile = [&](const TestCase &Case, PassObserver Observer,
                     IRObserver OfIR) {
    return compileInProcess(Case, Options, Observer, OfIR);
  };
  return Question.Which == Selector::GlobalISel
             ? checkMIRInProcess(Question, Compile)
             : checkDAGsInProcess(Question, Compile);
}
static const Job CheckJob("check-passes", checkInWorker);

bool canCheckPasses(const Subject &Tested, Selector Which,
                    const Toolchain &Tools) {
  return Tools.isLinked() && Which != Selector::Fast &&
         (Which == Selector::DAG || Tested.NotCallable.empty());
}

Trial failingTrial(Subject &Tested, const Judgement &Found) {
  Trial Failing = Tested.trials().trial(std::max(Found.Executed, 1U) - 1);
  // Some, such as the exception flags, are not lifted.
  if (Found.miscompile()->Shows == Symptom::WrongResult)
    Failing.Reference.Globals.clear();
  return Failing;
}

Expected<PassReport> checkPasses(const TestCase &Case,
                                 const CompileOptions &Options,
                                 const Function &Reference,
                                 ArrayRef<Trial> Trials, PassCheckMode Purpose,
                                 Worker &Checker) {
  double CpuSeconds = 2 + 10 * compileSeconds(Case, Options.Mode);
  PassQuestion Question{Case,         Options.Target, Reference.getName().str(),
                        "",           Trials,         Purpose,
                        Options.Which};
  raw_string_ostream(Question.Signature) << *Reference.getFunctionType();
  Expected<PassReport> Report = Checker.run(
      CheckJob, {std::move(Question), Options.OptLevel}, CpuSeconds);
  if (Report && Report->Fault)
    blameOn(Report->Fault->Made, backendName(Options.Target.TripleName),
            Report->Fault->Blamed);
  return Report;
}

} // namespace iselfuzz
