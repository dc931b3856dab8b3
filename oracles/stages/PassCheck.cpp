#include "oracles/stages/PassCheck.h"

#include "oracles/stages/Culprit.h"
#include "target/mir/ParsedMIR.h"

#include "llvm/CodeGen/MachineRegisterInfo.h"

namespace iselfuzz {

namespace {

/// A fault, and how to see it again.
struct Sighting {
  PassFault Fault;
  /// How many passes the function had been through before.
  unsigned Position = 0;
  Filler Fill = Filler::Noise;
};

/// Watches one compile, and judges the function after each pass.
class Watcher {
public:
  explicit Watcher(const PassQuestion &Question) : Question(Question) {
    for (const Trial &Each : Question.Trials)
      Trials.push_back(withPadding(Each));
  }

  bool observe(StringRef Pass, const MachineFunction &MF);

  PassReport Report;
  /// A concrete fault, or the start of an unbroken run of lost definitions.
  std::optional<Sighting> Found;
  bool IsDone = false;

private:
  void judge(StringRef Pass, const MachineFunction &MF);
  bool isWorthRunning(unsigned Index, Filler Fill) const;
  std::optional<std::vector<RefOutcome>> runAll(const MachineFunction &MF,
                                                const LiftOptions &Options);
  void accuse(StringRef Pass, unsigned Index, Difference What, Filler Fill,
              bool IsConcrete);

  const PassQuestion &Question;
  std::vector<Trial> Trials;
  std::optional<StageLifter> Stages;
  std::optional<hash_code> Judged;
  unsigned Position = 0;
  bool UsedFiller = false;
};

} // namespace

/// Of all that the meaning depends on, so not of register banks.
static hash_code hashMeaning(const MachineFunction &MF) {
  hash_code Hash = 0;
  for (const MachineBasicBlock &Block : MF) {
    Hash = hash_combine(Hash, &Block);
    for (const MachineInstr &MI : Block) {
      Hash = hash_combine(Hash, MI.getOpcode(), MI.getFlags());
      for (const MachineMemOperand *Memory : MI.memoperands())
        Hash =
            hash_combine(Hash, Memory->getMemoryType().getUniqueRAWLLTData());
      for (const MachineOperand &Operand : MI.explicit_operands()) {
        LLT Ty =
            Operand.isReg() ? MF.getRegInfo().getType(Operand.getReg()) : LLT();
        Hash = hash_combine(Hash, Operand, Ty.getUniqueRAWLLTData());
      }
    }
  }
  return Hash;
}

/// Noise finds most faults, so to detect them the other fillers take turns.
bool Watcher::isWorthRunning(unsigned Index, Filler Fill) const {
  return Question.Mode == PassCheckMode::Blame || Fill == Filler::Noise ||
         Index % 4 == (Fill == Filler::Ones ? 0 : 2);
}

/// Nothing if \p MF cannot be lifted, and an empty outcome for a skipped trial.
std::optional<std::vector<RefOutcome>>
Watcher::runAll(const MachineFunction &MF, const LiftOptions &Options) {
  LiftResult Result = Stages->lift(MF, Options);
  if (!Result.Lifted) {
    Report.Obstacle = Result.Obstacle;
    return std::nullopt;
  }
  UsedFiller = Result.UsedFiller;
  std::vector<RefOutcome> Outcomes;
  Outcomes.reserve(Trials.size());
  for (auto [Index, Each] : enumerate(Trials))
    Outcomes.push_back(
        isWorthRunning(Index, Options.Fill)
            ? runStage(*Result.Lifted, Each, Question.Target.Semantics)
            : RefOutcome());
  for (const RefOutcome &Outcome : Outcomes)
    Report.Steps += Outcome.Steps;
  return Outcomes;
}

void Watcher::accuse(StringRef Pass, unsigned Index, Difference What,
                     Filler Fill, bool IsConcrete) {
  Found = {{.Blamed = {.Pass = Pass.str()},
            .Trial = Index,
            .What = std::move(What),
            .IsConcrete = IsConcrete},
           Position,
           Fill};
}

void Watcher::judge(StringRef Pass, const MachineFunction &MF) {
  bool Blames = Question.Mode == PassCheckMode::Blame;
  // A flag is harmless unless it does harm whatever the open bits are.
  std::vector<std::optional<Difference>> Lost(Trials.size());
  BitVector AlwaysLost(Trials.size(), Blames), Compared(Trials.size());
  std::string Doubt = "no trial";
  for (Filler Fill : {Filler::Noise, Filler::Ones, Filler::Zeros}) {
    auto Plain = runAll(MF, {Side::Compiled, Fill, false, {}});
    auto Flagged = Blames ? runAll(MF, {Side::Compiled, Fill, true, {}})
                          : std::vector<RefOutcome>();
    if (!Plain || !Flagged)
      return;
    for (auto [Index, Each, Outcome] : enumerate(Trials, *Plain)) {
      if (!isWorthRunning(Index, Fill))
        continue;
      if (auto Wrong = findConcreteDifference(Each.Reference, Outcome))
        return accuse(Pass, Index, *Wrong, Fill, true);
      if (Outcome.End == RefOutcome::Kind::Returned)
        Compared.set(Index);
      else
        Doubt = Outcome.Reason;
      if (AlwaysLost[Index]) {
        Lost[Index] =
            findLostDefinition(Each.Reference, Outcome, (*Flagged)[Index]);
        AlwaysLost[Index] = Lost[Index].has_value();
      }
    }
    if (!UsedFiller)
      break;
  }

  if (int Index = AlwaysLost.find_first(); Index >= 0) {
    if (!Found)
      accuse(Pass, Index, *Lost[Index], Filler::Zeros, false);
  } else if (Compared.none() || (Blames && !Compared.all())) {
    Report.Obstacle = Doubt;
  } else {
    Found.reset();
    unsigned Count = Compared.count();
    Report.Compared =
        Report.Compared ? std::min(Report.Compared, Count) : Count;
  }
}

bool Watcher::observe(StringRef Pass, const MachineFunction &MF) {
  if (IsDone || MF.getName() != Question.Name)
    return !IsDone;
  IsDone = Pass == SelectorPassName;
  if (IsDone)
    return false;
  if (!Stages)
    Stages.emplace(MF, Question);
  hash_code Hash = hashMeaning(MF);
  if (std::exchange(Judged, Hash) != Hash)
    judge(Pass, MF);
  ++Position;
  IsDone = !Report.Obstacle.empty() || (Found && Found->Fault.IsConcrete);
  if (!IsDone && !Found)
    Report.LastRightPass = Pass;
  return !IsDone;
}

static std::string printBody(const MachineFunction &MF) {
  std::string Text;
  raw_string_ostream OS(Text);
  for (const MachineBasicBlock &Block : MF)
    Block.print(OS);
  return Text;
}

/// Whether the IR that the IRTranslator was given already fails \p Run.
static bool wasWrongAsIR(const Function &F, Trial Run,
                         const TargetSemantics &Semantics, bool IsConcrete) {
  RefOutcome Outcome = runStage(F, Run, Semantics);
  return findConcreteDifference(Run.Reference, Outcome) ||
         (!IsConcrete &&
          findLostDefinition(Run.Reference, Run.Reference, Outcome));
}

/// Compiles again, to look at both sides of the pass at fault.
static Expected<PassFault> explain(const Sighting &Seen,
                                   const PassQuestion &Question,
                                   ObservedCompile Compile) {
  PassFault Fault = Seen.Fault;
  Trial Run = withPadding(Question.Trials[Fault.Trial]);
  RegisterTrace Before;
  auto LookBefore = [&](const MachineFunction &MF) {
    Fault.Before = printBody(MF);
    Before = traceRegisters(MF, Question, Run,
                            {Side::Compiled, Filler::Unspecified, true, {}});
  };
  if (Seen.Position == 0 && Question.Case.Kind == CaseKind::MIR) {
    auto Parsed = ParsedMIR::parse(Question.Case.Text, Question.Target);
    if (!Parsed)
      return Parsed.takeError();
    for (const MachineFunction *MF : (*Parsed)->Functions)
      if (MF->getName() == Question.Name)
        LookBefore(*MF);
  }

  const LiftOptions AsSeen{Side::Compiled, Seen.Fill, !Fault.IsConcrete, {}};
  unsigned Position = 0;
  auto Compiled = Compile([&](StringRef Pass, MachineFunction &MF) {
    if (MF.getName() != Question.Name)
      return Position <= Seen.Position;
    if (++Position == Seen.Position)
      LookBefore(MF);
    if (Position <= Seen.Position)
      return true;
    Fault.After = printBody(MF);
    if (Pass == "irtranslator") {
      raw_string_ostream(Fault.Before) << MF.getFunction();
      if (wasWrongAsIR(MF.getFunction(), Run, Question.Target.Semantics,
                       Fault.IsConcrete)) {
        Fault.Blamed.Pass = IRPassesName;
        Fault.After = std::exchange(Fault.Before, Question.Case.Text);
      }
      return false;
    }
    RegisterTrace After = traceRegisters(MF, Question, Run, AsSeen);
    if (const BlamedStep *Culprit =
            findCulprit(Before, After, !Fault.IsConcrete))
      Fault.Blamed.Steps = {*Culprit};
    return false;
  });
  if (!Compiled)
    return Compiled.takeError();
  if (Fault.Blamed.Pass == "legalizer")
    if (auto Step = findFaultyStep(Question, Run, AsSeen, Compile))
      Fault.Blamed.Steps = {*Step};
  return Fault;
}

Expected<PassReport> checkPassesInProcess(const PassQuestion &Question,
                                          ObservedCompile Compile) {
  PassReport Report;
  std::optional<Sighting> Found;
  {
    Watcher Watch(Question);
    auto Compiled = Compile([&](StringRef Pass, MachineFunction &MF) {
      return Watch.observe(Pass, MF);
    });
    if (!Compiled)
      return Compiled.takeError();
    Report = Watch.Report;
    Found = Watch.Found;
    if (!Watch.IsDone && Compiled->FailedPass != SelectorPassName)
      Report.Obstacle = Compiled->FailedPass.empty()
                            ? "the function was not compiled"
                            : "a failure in " + Compiled->FailedPass;
  }
  if (Found)
    if (Error Failure =
            explain(*Found, Question, Compile).moveInto(Report.Fault))
      return Failure;
  return Report;
}

} // namespace iselfuzz
