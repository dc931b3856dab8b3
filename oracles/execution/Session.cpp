#include "oracles/execution/Session.h"

#include "oracles/execution/Comparison.h"
#include "oracles/execution/StandIns.h"
#include "oracles/interp/Hosted.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace iselfuzz {

namespace {
class Session {
public:
  Session(const CompiledCode &Code, Runners &Machines, GlueCompiler &Glue)
      : Glue(Glue), Machines(Machines), Tested(Code.Tested),
        Callee(*Code.Tested.Reference), Trials(Code.Tested.trials()),
        Object(Code.Object), Options(Code.Options) {}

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
  Expected<Judgement> runAll(StringRef Caller);
  Expected<Judgement> runSome(ArrayRef<size_t> Indices, StringRef Caller);
  Expected<Judgement> runWithStandIns(StringRef Caller);
  Expected<Judgement> excuseSaving(Judgement Found, StringRef Caller);
  Expected<Echo> echo(StringRef Caller, Selector Which, unsigned Level);
  Expected<Judgement> excuseConvention(Judgement Found, StringRef Caller);

  GlueCompiler &Glue;
  Runners &Machines;
  const Subject &Tested;
  const Function &Callee;
  const TrialSet &Trials;
  StringRef Object;
  const CompileOptions &Options;
  /// Their object, or "" if there are none.
  std::string StandIns;
  /// The trial of the latest mismatch.
  Trial Failing;
};
} // namespace

/// Generous: a step may be a call of a soft-float helper under an emulator.
static double secondsFor(uint64_t Steps, CompileMode Mode) {
  return Mode == CompileMode::Quick ? 0.1 + Steps * 1e-4 : 2 + Steps * 1e-3;
}

/// Whether one step may take a simulated 16-bit machine longer than it is
/// given: a wide division becomes a loop over its bits, with a long body.
static bool mayBeSlow(const Module &M) {
  return arena::isNarrow(M.getDataLayout()) && any_of(M, [](const Function &F) {
           return any_of(instructions(F), [](const Instruction &I) {
             return I.getType()->getScalarSizeInBits() > 64 &&
                    (I.isIntDivRem() || isa<VPIntrinsic>(I));
           });
         });
}

/// These inputs must agree on vscale, on their entry and on where the declared
/// globals live. A miscompile's count is of all trials up to its own.
Expected<Judgement> Session::runSome(ArrayRef<size_t> Indices,
                                     StringRef Caller) {
  const CallInput &First = Trials.Inputs[Indices[0]];
  Expected<Runner &> Machine = Machines.get(Tested.Target, First.VScale);
  if (!Machine)
    return Machine.takeError();
  SmallVector<StringRef> Objects{Object, Caller, StandIns};
  erase(Objects, "");
  auto Symbols = Machine->load(Objects, externalGlobals(First));
  if (!Symbols)
    return notJudged(Obstacle::CannotRun, toString(Symbols.takeError()));
  if (!Symbols->contains(Callee.getName()))
    return notJudged(Obstacle::CannotCall,
                     "the object has no symbol for the function");
  Comparison Calls(Callee, *Symbols, First.VScale);
  std::vector<MachineCall> Requests;
  uint64_t Steps = 0;
  for (size_t Index : Indices) {
    Requests.push_back(
        Calls.callFor(Trials.Inputs[Index], Trials.Expected[Index]));
    Steps = std::max(Steps, Trials.Expected[Index].Steps);
  }
  // Few of a whole program's steps are slow ones.
  if (isHosted(*Callee.getParent()))
    Steps = std::min<uint64_t>(Steps, 5'000) +
            Steps / 200 * std::max(First.VScale, 1U);
  // An emulator is slow to map the large stack.
  auto Results = Machine->run(
      Symbols->lookup(entryFor(Trials.Expected[Indices[0]])), Requests,
      secondsFor(Steps,
                 any_of(Requests, std::mem_fn(&MachineCall::OnLargeStack))
                     ? CompileMode::Thorough
                     : Options.Mode));
  if (!Results)
    return notJudged(Obstacle::CannotRun, toString(Results.takeError()));

  using Ending = MachineResult::Ending;
  for (auto [Index, Ran] : zip(Indices, *Results)) {
    if (Ran.End == Ending::IllegalInstruction &&
        !Tested.Target.WhyNotRun.empty())
      return notJudged(Obstacle::NotRun, "not run: " + Tested.Target.WhyNotRun);
    if (Ran.End == Ending::IllegalInstruction ||
        Ran.End == Ending::Unsupported ||
        (Ran.End == Ending::Looped && mayBeSlow(*Callee.getParent())))
      return notJudged(Obstacle::CannotRun,
                       "the code cannot be run here: " + Ran.Reason);
    const TargetSemantics &Semantics = Tested.Target.Semantics;
    std::optional<Miscompile> Wrong = Calls.compare(
        Trials.Inputs[Index], Trials.Expected[Index], Ran, Semantics);
    if (!Wrong)
      continue;
    // The simulator names a helper that cannot do what it was called for. That
    // would otherwise be blamed on whichever step comes near its call.
    if (Ran.End == Ending::Returned && !Ran.Reason.empty())
      Wrong->Blamed = {.Pass = "legalize-types",
                       .Steps = {{Ran.Reason}},
                       .Basis = Grounds::Comparison};
    // A run that is cut short only costs this remark, so the limit is short.
    if (Options.Mode == CompileMode::Thorough)
      Wrong->Garbage =
          Calls.blameGarbage(Trials.trial(Index), Semantics, *Machine,
                             secondsFor(Steps, CompileMode::Quick));
    return Judgement{.Outcome = std::move(*Wrong),
                     .Executed = static_cast<unsigned>(Index + 1)};
  }
  return Judgement{.Outcome = Agreement()};
}

/// The first trial that fails, if any does.
Expected<Judgement> Session::runAll(StringRef Caller) {
  // A given input, which comes first, may place the globals its own way.
  StringMap<uint64_t> Usual = externalGlobals(Trials.Inputs.back());
  std::map<std::tuple<bool, unsigned, StringRef>, std::vector<size_t>> Groups;
  for (auto [Index, Input] : enumerate(Trials.Inputs))
    Groups[{externalGlobals(Input) == Usual, Input.VScale,
            entryFor(Trials.Expected[Index])}]
        .push_back(Index);
  Judgement Found{.Outcome = Agreement(),
                  .Executed = static_cast<unsigned>(Trials.size())};
  for (auto &[Key, Indices] : Groups) {
    erase_if(Indices, [&](size_t Index) { return Index >= Found.Executed; });
    if (Indices.empty())
      continue;
    Expected<Judgement> Seen = runSome(Indices, Caller);
    if (!Seen || (!Seen->agreement() && !Seen->miscompile()))
      return Seen;
    if (Seen->miscompile())
      Found = std::move(*Seen);
  }
  if (Found.miscompile())
    Failing = Trials.trial(Found.Executed - 1);
  return Found;
}

/// A stand-in that must save what it spoils may fail to at every level. So
/// \p Found stands only if it also shows with one that spoils nothing.
Expected<Judgement> Session::excuseSaving(Judgement Found, StringRef Caller) {
  const Module &M = *Callee.getParent();
  if (!needsSavingStandIn(M))
    return Found;
  if (Error Failure =
          compile(buildStandIns(M, /*Clobbers=*/false), Selector::DAG, 2)
              .moveInto(StandIns))
    return Failure;
  if (!StandIns.empty())
    if (Expected<Judgement> Again = runAll(Caller);
        !Again || Again->miscompile())
      return Again;
  return notJudged(Obstacle::CannotCall,
                   "a stand-in may be what fails to keep a register");
}

/// A stand-in may be miscompiled too, but seldom alike at two levels.
Expected<Judgement> Session::runWithStandIns(StringRef Caller) {
  if (!Tested.hasStandIns())
    return runAll(Caller);
  std::optional<Miscompile> Before;
  for (unsigned Level : {0, 2}) {
    if (Error Failure =
            compile(buildStandIns(*Callee.getParent(),
                                  /*Clobbers=*/!Tested.Target.Simulator),
                    Selector::DAG, Level)
                .moveInto(StandIns))
      return Failure;
    if (StandIns.empty())
      break;
    Expected<Judgement> Found = runAll(Caller);
    if (Found && Found->agreement() && Before)
      return notJudged(Obstacle::CannotCall, "the result depends on how the "
                                             "stand-ins are compiled");
    if (!Found || !Found->miscompile())
      return Found;
    // Many backends get va_arg wrong at each level, as Clang does not use it.
    if (Tested.Target.Recipe &&
        any_of(*Callee.getParent(), [](const Function &F) {
          return F.isDeclaration() && !F.isIntrinsic() && F.isVarArg() &&
                 !F.use_empty();
        }))
      return notJudged(
          Obstacle::CannotCall,
          "the stand-in of a variadic function may be what is wrong");
    if (Options.Which != Selector::DAG &&
        !all_of(*Callee.getParent(), [](const Function &F) {
          return !F.isDeclaration() || F.isIntrinsic() ||
                 hasDocumentedConvention(F);
        }))
      return notJudged(Obstacle::UnclearConvention);
    if (Before && Before->Input == Found->miscompile()->Input)
      return excuseSaving(std::move(*Found), Caller);
    Before = *Found->miscompile();
  }
  return notJudged(
      Obstacle::CannotCall,
      "no sound stand-ins for the declared functions can be compiled");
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
  Expected<Runner &> Machine =
      Machines.get(Tested.Target, Failing.Input.VScale);
  if (!Machine)
    return Machine.takeError();
  auto Symbols = expectedToOptional(Machine->load({*Compiled, Caller}, {}));
  if (!Symbols)
    return Echo::NotRun;
  Comparison Calls(Callee, *Symbols, Failing.Input.VScale);
  auto Results = expectedToOptional(
      Machine->run(Symbols->lookup(CallerName), Calls.echoFor(Failing), 1));
  if (!Results)
    return Echo::NotRun;
  return Calls.echoes(Failing, *Results) ? Echo::Right : Echo::Wrong;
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

  Expected<std::string> OwnCaller = compile(buildCaller(Callee, Tested.Target),
                                            Options.Which, Options.OptLevel);
  if (!OwnCaller)
    return OwnCaller.takeError();
  if (OwnCaller->empty())
    return notJudged(Obstacle::UnclearConvention);
  Judgement Own;
  if (Error Failure = runAll(*OwnCaller).moveInto(Own))
    return Failure;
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
        Level == 0
            ? QuickCaller
            : compile(buildCaller(Callee, Tested.Target), Selector::DAG, Level);
    if (!Caller)
      return Caller.takeError();
    if (Caller->empty())
      continue;
    // Agreement needs no proof of the caller, so only a mismatch pays for one.
    Expected<Judgement> Found = runWithStandIns(*Caller);
    if (!Found || !Found->miscompile())
      return Found;
    Expected<Echo> Proof = echo(*Caller, Selector::DAG, Level);
    if (!Proof)
      return Proof.takeError();
    if (*Proof == Echo::Right)
      return Options.Which == Selector::DAG
                 ? std::move(Found)
                 : excuseConvention(std::move(*Found), *Caller);
    Trouble = "the caller cannot be shown to pass these values intact";
  }
  return notJudged(Obstacle::CannotCall, Trouble);
}

Expected<Judgement> runSession(const CompiledCode &Code, Runners &Machines,
                               GlueCompiler &Glue) {
  return Session(Code, Machines, Glue).judge(*Code.Tested.Caller);
}

} // namespace iselfuzz
