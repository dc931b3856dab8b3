#include "oracles/judge/Executor.h"

#include "oracles/judge/Comparison.h"
#include "oracles/judge/EmulatorCheck.h"
#include "oracles/judge/SimulatorCheck.h"
#include "support/Breakdown.h"
#include "target/exec/ProcessRunner.h"
#include "target/exec/Simulator.h"
#include "target/ir/IRText.h"
#include "target/ir/OlderIR.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

using Ending = MachineResult::Ending;

Expected<Runner &> Executor::runnerFor(const TargetSpec &Target) {
  std::unique_ptr<Runner> &Known =
      Runners[Target.Runner + ' ' + join(Target.Emulator, " ") +
              join(Target.Simulator.Command, " ")];
  if (Known)
    return *Known;
  Expected<std::unique_ptr<Runner>> Started =
      Target.Simulator ? startSimulator(Target.Simulator)
                       : startProcessRunner(Target);
  if (!Started)
    return Started.takeError();
  if (Target.Simulator)
    if (Error Failure = checkSimulator(Target, Tools, **Started))
      return Failure;
  Known = std::move(*Started);
  return *Known;
}

/// "" if \p Tools cannot read \p Glue in any form.
static std::string printGlue(const Module &Glue, const Toolchain &Tools) {
  if (Tools.isLinked())
    return printIR(Glue);
  return expectedToOptional(printIRFor(Tools.Major, Glue)).value_or("");
}

Expected<std::vector<std::string>>
Executor::compileGlue(ArrayRef<std::unique_ptr<Module>> Glue,
                      const CompileOptions &Options) {
  constexpr unsigned MaxKept = 4096;
  if (CompiledGlue.size() >= MaxKept)
    CompiledGlue.clear();
  std::string Setting = formatv("{0} {1} {2} ", Options.Target.machineKey(),
                                Options.OptLevel, selectorName(Options.Which));
  std::vector<TestCase> Missing;
  SmallVector<std::string *> Objects, Unfilled;
  for (const std::unique_ptr<Module> &Each : Glue) {
    std::string Text = printGlue(*Each, Tools.Tools);
    auto [Entry, IsNew] = CompiledGlue.try_emplace(Setting + Text);
    Objects.push_back(&Entry->second);
    if (IsNew && !Text.empty()) {
      Missing.push_back({CaseKind::IR, std::move(Text)});
      Unfilled.push_back(&Entry->second);
    }
  }
  auto Results = Tools.compileEach(Missing, Options);
  if (!Results) {
    CompiledGlue.clear();
    return Results.takeError();
  }
  for (auto [Object, Result] : zip_equal(Unfilled, *Results))
    *Object = std::move(Result.Output);
  auto Filled = make_pointee_range(Objects);
  return std::vector<std::string>(Filled.begin(), Filled.end());
}

Error Executor::compileCallers(ArrayRef<Subject *> Batch,
                               const TargetSpec &Target) {
  SmallVector<Subject *> Lacking;
  SmallVector<std::unique_ptr<Module>> Callers;
  for (Subject *Tested : Batch)
    if (!Tested->Caller && CallFrames(*Tested->Reference).fitArena()) {
      Lacking.push_back(Tested);
      Callers.push_back(buildCaller(*Tested->Reference));
    }
  if (Lacking.empty())
    return Error::success();
  auto Objects =
      compileGlue(Callers, {Target, 0, Selector::DAG, CompileMode::Quick});
  if (!Objects)
    return Objects.takeError();
  for (auto [Tested, Object] : zip_equal(Lacking, *Objects))
    Tested->Caller = std::move(Object);
  return Error::success();
}

static Judgement inconclusive(const Twine &Reason) {
  return {.Result = Verdict::Inconclusive, .Reason = Reason.str()};
}

/// One compiled function on its way to a verdict.
class Executor::Session {
public:
  Session(Executor &Owner, Runner &Machine, Subject &Tested, StringRef Object,
          const CompileOptions &Options)
      : Owner(Owner), Machine(Machine), Callee(*Tested.Reference),
        Trials(Tested.trials().Trials), Object(Object), Options(Options) {}

  Expected<Judgement> judge(const std::string &QuickCaller);

private:
  enum class Echo { Right, Wrong, NotRun };

  Expected<std::string> compile(std::unique_ptr<Module> Glue, Selector Which,
                                unsigned Level) {
    auto Objects = Owner.compileGlue(
        Glue, {Options.Target, Level, Which, CompileMode::Quick});
    if (!Objects)
      return Objects.takeError();
    return std::move(Objects->front());
  }
  Judgement runAll(StringRef Caller);
  Judgement runSome(ArrayRef<Trial> Some, StringRef Caller);
  Expected<Echo> echo(StringRef Caller, Selector Which, unsigned Level);
  Expected<Judgement> excuseConvention(Judgement Found, StringRef Caller);

  Executor &Owner;
  Runner &Machine;
  const Function &Callee;
  ArrayRef<Trial> Trials;
  StringRef Object;
  const CompileOptions &Options;
  /// The trial of the latest mismatch.
  const Trial *Failing = nullptr;
};

/// Generous: a step may be a call of a soft-float helper under an emulator.
static double secondsFor(ArrayRef<Trial> Trials, CompileMode Mode) {
  uint64_t Steps = 0;
  for (const Trial &Try : Trials)
    Steps = std::max(Steps, Try.Reference.Steps);
  return Mode == CompileMode::Quick ? 0.1 + Steps * 1e-4 : 2 + Steps * 1e-3;
}

/// \p Some must agree on where the declared globals live.
Judgement Executor::Session::runSome(ArrayRef<Trial> Some, StringRef Caller) {
  auto Symbols = Machine.load({Object, Caller}, externalGlobals(Some[0].Input));
  if (!Symbols)
    return inconclusive(toString(Symbols.takeError()));
  if (!Symbols->contains(Callee.getName()))
    return inconclusive("the object has no symbol for the function");
  Comparison Calls(Callee, *Symbols);
  std::vector<MachineCall> Requests;
  for (const Trial &Try : Some)
    Requests.push_back(Calls.callFor(Try));
  auto Results = Machine.run(Symbols->lookup(CallerName), Requests,
                             secondsFor(Some, Options.Mode));
  if (!Results)
    return inconclusive(toString(Results.takeError()));

  Judgement Found{.Result = Verdict::Pass};
  for (auto [Try, Ran] : zip(Some, *Results)) {
    if (Ran.End == Ending::Unsupported)
      return inconclusive("the code cannot be run here: " + Ran.Reason);
    ++Found.Executed;
    Found.Difference = Calls.compare(Try, Ran);
    if (Found.Difference) {
      Found.Result = Verdict::Miscompile;
      Failing = &Try;
      break;
    }
  }
  return Found;
}

Judgement Executor::Session::runAll(StringRef Caller) {
  // A given input, which comes first, may place the globals its own way.
  size_t Alike = Trials.size() > 1 && externalGlobals(Trials[0].Input) !=
                                          externalGlobals(Trials[1].Input)
                     ? 1
                     : Trials.size();
  Judgement First = runSome(Trials.take_front(Alike), Caller);
  if (First.Result != Verdict::Pass || Alike == Trials.size())
    return First;
  Judgement Rest = runSome(Trials.drop_front(Alike), Caller);
  Rest.Executed += First.Executed;
  return Rest;
}

/// Whether the failing trial's values pass between \p Caller and an echo that
/// is compiled with \p Which at \p Level.
Expected<Executor::Session::Echo>
Executor::Session::echo(StringRef Caller, Selector Which, unsigned Level) {
  Expected<std::string> Compiled = compile(buildEcho(Callee), Which, Level);
  if (!Compiled)
    return Compiled.takeError();
  if (Compiled->empty())
    return Echo::NotRun;
  auto Symbols = expectedToOptional(Machine.load({*Compiled, Caller}, {}));
  if (!Symbols)
    return Echo::NotRun;
  Comparison Calls(Callee, *Symbols);
  auto Results = expectedToOptional(
      Machine.run(Symbols->lookup(CallerName), Calls.echoFor(*Failing), 1));
  if (!Results)
    return Echo::NotRun;
  return Calls.echoes(*Failing, Results->front()) ? Echo::Right : Echo::Wrong;
}

/// No document says how <3 x i7> travels. If a selector's code is right by its
/// own convention, a caller from SelectionDAG does not make it wrong.
Expected<Judgement> Executor::Session::excuseConvention(Judgement Found,
                                                        StringRef Caller) {
  Expected<Echo> Mixed = echo(Caller, Options.Which, Options.OptLevel);
  if (!Mixed)
    return Mixed.takeError();
  // An echo does not look at padding, which only one selector may take as zero.
  if (*Mixed == Echo::Right && !passesPadding(Callee))
    return Found;
  if (*Mixed == Echo::Wrong)
    Found.Culprit = ConventionCulprit;
  if (hasDocumentedConvention(Callee))
    return Found;

  Expected<std::string> OwnCaller =
      compile(buildCaller(Callee), Options.Which, Options.OptLevel);
  if (!OwnCaller)
    return OwnCaller.takeError();
  constexpr StringLiteral Disagreement =
      "the selectors may pass these types differently";
  if (OwnCaller->empty())
    return inconclusive(Disagreement);
  Judgement Own = runAll(*OwnCaller);
  if (Own.Result == Verdict::Pass)
    Own.Reason = Disagreement;
  if (Own.Result != Verdict::Miscompile)
    return Own;
  // Wrong under both callers. That counts only if the second one is sound.
  Expected<Echo> Alone = echo(*OwnCaller, Options.Which, Options.OptLevel);
  if (!Alone)
    return Alone.takeError();
  bool SameFailure = Own.Difference->Input == Found.Difference->Input &&
                     Own.Difference->Actual == Found.Difference->Actual;
  if (SameFailure && *Mixed != Echo::Wrong)
    return Found;
  return *Alone == Echo::Right ? Found : inconclusive(Disagreement);
}

Expected<Judgement> Executor::Session::judge(const std::string &QuickCaller) {
  StringRef Trouble = "the caller cannot be compiled";
  // -O0 is quickest. Should it fail us, -O2 has other bugs.
  for (unsigned Level : {0, 2}) {
    Expected<std::string> Caller =
        Level == 0 ? QuickCaller
                   : compile(buildCaller(Callee), Selector::DAG, Level);
    if (!Caller)
      return Caller.takeError();
    if (Caller->empty())
      continue;
    // Agreement needs no proof of the caller, so only a mismatch pays for one.
    Judgement Found = runAll(*Caller);
    if (Found.Result != Verdict::Miscompile)
      return Found;
    Expected<Echo> Proof = echo(*Caller, Selector::DAG, Level);
    if (!Proof)
      return Proof.takeError();
    if (*Proof == Echo::Right)
      return Options.Which == Selector::DAG
                 ? Found
                 : excuseConvention(std::move(Found), *Caller);
    Trouble = "the caller cannot be shown to pass these values intact";
  }
  return inconclusive(Trouble);
}

Expected<Judgement> Executor::execute(Subject &Tested, StringRef Object,
                                      const CompileOptions &Options) {
  Expected<Runner &> Machine = runnerFor(Options.Target);
  if (!Machine)
    return Machine.takeError();
  if (!Tested.Caller)
    return inconclusive("the arguments or the result are too large to pass");
  auto Run = [&]() -> Expected<Judgement> {
    Expected<Judgement> Seen =
        Session(*this, *Machine, Tested, Object, Options).judge(*Tested.Caller);
    // A session takes what cannot be loaded or run for a fault of the case.
    if (Seen)
      if (Error Broken = checkForBreakdown())
        return Broken;
    return Seen;
  };
  Expected<Judgement> Found = Run();
  if (!Found || Found->Result != Verdict::Miscompile)
    return Found;
  // A user's simulator may have gone bad since it started, or be unsteady.
  if (Options.Target.Simulator) {
    if (Error Failure = checkSimulator(Options.Target, Tools, *Machine))
      return Failure;
    Expected<Judgement> Again = Run();
    if (!Again)
      return Again;
    if (Again->Result != Verdict::Miscompile ||
        Again->Difference->Input != Found->Difference->Input)
      return inconclusive("the simulator does not repeat a wrong result");
  }
  Expected<std::string> Doubtful = findMisemulated(
      cantFail(Tested.caseFor(Options.Which)), Options, Tools, *Machine);
  if (!Doubtful)
    return Doubtful.takeError();
  if (!Doubtful->empty())
    return inconclusive("the emulator gets " + *Doubtful + " wrong");
  return Found;
}

} // namespace iselfuzz
