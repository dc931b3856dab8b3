#include "oracles/execution/Session.h"

#include "oracles/execution/Comparison.h"

namespace iselfuzz {

namespace {
class Session {
public:
  Session(const CompiledCode &Code, Runner &Machine, GlueCompiler &Glue)
      : Glue(Glue), Machine(Machine), Callee(*Code.Tested.Reference),
        Trials(Code.Tested.trials()), Object(Code.Object),
        Options(Code.Options) {}

  Expected<Judgement> judge(const std::string &QuickCaller);

private:
  enum class Echo { Right, Wrong, NotRun };

  Expected<std::string> compile(std::unique_ptr<Module> Source, Selector Which,
                                unsigned Level) {
    auto Objects =
        Glue.compileEach(Source, glueOptions(Options.Target, Which, Level));
    if (!Objects)
      return Objects.takeError();
    return std::move(Objects->front());
  }
  Judgement runAll(StringRef Caller);
  Judgement runSome(size_t First, size_t Count, StringRef Caller);
  Expected<Echo> echo(StringRef Caller, Selector Which, unsigned Level);
  Expected<Judgement> excuseConvention(Judgement Found, StringRef Caller);

  GlueCompiler &Glue;
  Runner &Machine;
  const Function &Callee;
  const TrialSet &Trials;
  StringRef Object;
  const CompileOptions &Options;
  /// The trial of the latest mismatch.
  Trial Failing;
};
} // namespace

/// Generous: a step may be a call of a soft-float helper under an emulator.
static double secondsFor(ArrayRef<RefOutcome> Outcomes, CompileMode Mode) {
  uint64_t Steps = 0;
  for (const RefOutcome &Each : Outcomes)
    Steps = std::max(Steps, Each.Steps);
  return Mode == CompileMode::Quick ? 0.1 + Steps * 1e-4 : 2 + Steps * 1e-3;
}

/// These inputs must agree on where the declared globals live.
Judgement Session::runSome(size_t First, size_t Count, StringRef Caller) {
  auto Inputs = ArrayRef(Trials.Inputs).slice(First, Count);
  auto Outcomes = ArrayRef(Trials.Expected).slice(First, Count);
  auto Symbols = Machine.load({Object, Caller}, externalGlobals(Inputs[0]));
  if (!Symbols)
    return notJudged(Obstacle::CannotRun, toString(Symbols.takeError()));
  if (!Symbols->contains(Callee.getName()))
    return notJudged(Obstacle::CannotCall,
                     "the object has no symbol for the function");
  Comparison Calls(Callee, *Symbols);
  std::vector<MachineCall> Requests;
  for (auto [Input, Outcome] : zip_equal(Inputs, Outcomes))
    Requests.push_back(Calls.callFor(Input, Outcome));
  auto Results = Machine.run(Symbols->lookup(CallerName), Requests,
                             secondsFor(Outcomes, Options.Mode));
  if (!Results)
    return notJudged(Obstacle::CannotRun, toString(Results.takeError()));

  Judgement Found{.Outcome = Agreement()};
  for (auto [Input, Outcome, Ran] : zip(Inputs, Outcomes, *Results)) {
    if (Ran.End == MachineResult::Ending::Unsupported)
      return notJudged(Obstacle::CannotRun,
                       "the code cannot be run here: " + Ran.Reason);
    ++Found.Executed;
    if (std::optional<Miscompile> Wrong = Calls.compare(Input, Outcome, Ran)) {
      Found.Outcome = std::move(*Wrong);
      Failing = {Input, Outcome};
      break;
    }
  }
  return Found;
}

Judgement Session::runAll(StringRef Caller) {
  // A given input, which comes first, may place the globals its own way.
  size_t Alike = Trials.size() > 1 && externalGlobals(Trials.Inputs[0]) !=
                                          externalGlobals(Trials.Inputs[1])
                     ? 1
                     : Trials.size();
  Judgement First = runSome(0, Alike, Caller);
  if (!First.agreement() || Alike == Trials.size())
    return First;
  Judgement Rest = runSome(Alike, Trials.size() - Alike, Caller);
  Rest.Executed += First.Executed;
  return Rest;
}

/// Whether the failing trial's values pass between \p Caller and an echo that
/// is compiled with \p Which at \p Level.
Expected<Session::Echo> Session::echo(StringRef Caller, Selector Which,
                                      unsigned Level) {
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
      Machine.run(Symbols->lookup(CallerName), Calls.echoFor(Failing), 1));
  if (!Results)
    return Echo::NotRun;
  return Calls.echoes(Failing, Results->front()) ? Echo::Right : Echo::Wrong;
}

/// No document says how <3 x i7> travels. If a selector's code is right by its
/// own convention, a caller from SelectionDAG does not make it wrong.
Expected<Judgement> Session::excuseConvention(Judgement Found,
                                              StringRef Caller) {
  Expected<Echo> Mixed = echo(Caller, Options.Which, Options.OptLevel);
  if (!Mixed)
    return Mixed.takeError();
  // An echo does not look at padding, which only one selector may take as zero.
  if (*Mixed == Echo::Right && !passesPadding(Callee))
    return Found;
  if (*Mixed == Echo::Wrong)
    Found.miscompile()->Blamed.IsConvention = true;
  if (hasDocumentedConvention(Callee))
    return Found;

  Expected<std::string> OwnCaller =
      compile(buildCaller(Callee), Options.Which, Options.OptLevel);
  if (!OwnCaller)
    return OwnCaller.takeError();
  if (OwnCaller->empty())
    return notJudged(Obstacle::UnclearConvention);
  Judgement Own = runAll(*OwnCaller);
  if (Own.agreement())
    Own.agreement()->NeededOwnCaller = true;
  if (!Own.miscompile())
    return Own;
  // Wrong under both callers. That counts only if the second one is sound.
  Expected<Echo> Alone = echo(*OwnCaller, Options.Which, Options.OptLevel);
  if (!Alone)
    return Alone.takeError();
  bool SameFailure = Own.miscompile()->Input == Found.miscompile()->Input &&
                     Own.miscompile()->Actual == Found.miscompile()->Actual;
  if (SameFailure && *Mixed != Echo::Wrong)
    return Found;
  return *Alone == Echo::Right ? Found : notJudged(Obstacle::UnclearConvention);
}

Expected<Judgement> Session::judge(const std::string &QuickCaller) {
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
    if (!Found.miscompile())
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
  return notJudged(Obstacle::CannotCall, Trouble);
}

Expected<Judgement> runSession(const CompiledCode &Code, Runner &Machine,
                               GlueCompiler &Glue) {
  return Session(Code, Machine, Glue).judge(*Code.Tested.Caller);
}

} // namespace iselfuzz
