// Follows GlobalISel from pass to pass, and then through the pass at fault.

#include "oracles/stages/IRCheck.h"
#include "oracles/stages/MIRPatterns.h"
#include "oracles/stages/Stage.h"
#include "oracles/stages/Turn.h"
#include "target/explain/ChangeWatch.h"
#include "target/explain/Guard.h"
#include "target/explain/LegalizerTrace.h"
#include "target/mir/ParsedMIR.h"

#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/Support/SaveAndRestore.h"

namespace iselfuzz {

namespace {

/// Watches one compile, and judges the function after each pass.
class Watcher {
public:
  explicit Watcher(StageJudge &Judge) : Judge(Judge) {}

  Expected<PipelineResult> watch(ObservedCompile Compile) {
    auto Observe = [&](StringRef Pass, MachineFunction &MF) {
      return observe(Pass, MF);
    };
    return Compile(Judge.Question.Case, Observe, {});
  }

  PassReport Report;
  /// How many passes the function had been through before that of the fault.
  unsigned FaultPosition = 0;
  bool IsDone = false;

private:
  bool observe(StringRef Pass, const MachineFunction &MF);
  void judge(StringRef Pass, const MachineFunction &MF);

  StageJudge &Judge;
  std::optional<StageLifter> Stages;
  std::optional<hash_code> Judged;
  unsigned Position = 0;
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

/// The blame is at the start of an unbroken run of wrong stages. But the last
/// stage detects, since a pass may settle open bits as the reference wants.
void Watcher::judge(StringRef Pass, const MachineFunction &MF) {
  StageVerdict Verdict = Judge.judge([&](const LiftOptions &Options, unsigned) {
    return Stages->lift(MF, Options);
  });
  Report.Obstacle = Verdict.Obstacle;
  if (Verdict.State == StageState::Right) {
    // The trial that was wrong may be among those that were not compared.
    if (Judge.blames() || Verdict.Compared == Judge.Question.Trials.size())
      Report.Fault.reset();
    Report.Compared = Report.Compared
                          ? std::min(Report.Compared, Verdict.Compared)
                          : Verdict.Compared;
  } else if (Verdict.State == StageState::Wrong) {
    IsDone = Judge.blames() && Verdict.Fault.IsConcrete;
    if (Report.Fault && Judge.blames())
      return;
    Report.Fault = std::move(Verdict.Fault);
    Report.Fault->Blamed.Pass = Pass;
    FaultPosition = Position;
  }
}

bool Watcher::observe(StringRef Pass, const MachineFunction &MF) {
  if (IsDone || MF.getName() != Judge.Question.Name)
    return !IsDone;
  IsDone = Pass == SelectorPassName;
  if (IsDone)
    return false;
  if (!Stages)
    Stages.emplace(MF, Judge.Question);
  hash_code Hash = hashMeaning(MF);
  if (std::exchange(Judged, Hash) != Hash)
    judge(Pass, MF);
  ++Position;
  IsDone |=
      !Report.Obstacle.empty() && Judge.Question.Mode == PassCheckMode::Detect;
  if (Report.isClean())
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

/// In the middle of a change, the lifter may meet what no pass would leave.
static StageState judgeMidway(const MachineFunction &MF, StageJudge &Judge) {
  for (const MachineBasicBlock &Block : MF)
    for (const MachineInstr &MI : Block)
      if (MI.getNumOperands() < MI.getDesc().getNumOperands())
        return StageState::Unclear;
  StageLifter Stages(MF, Judge.Question);
  return guarded([&] {
           return Judge
               .judge([&](const LiftOptions &Options, unsigned) {
                 return Stages.lift(MF, Options);
               })
               .State;
         })
      .value_or(StageState::Unclear);
}

/// Narrows \p Fault down to a step of its pass, which has \p Position.
static void findStep(PassFault &Fault, unsigned Position, StageJudge &Judge,
                     ObservedCompile Compile) {
  const PassQuestion &Question = Judge.Question;
  // Only the legalizer tells where its steps end, and what they were.
  bool IsLegalizer = Fault.Blamed.Pass == "legalizer";
  std::vector<BlamedStep> Done;
  auto Replay = [&](bool Explains, function_ref<void(const Moment &)> View) {
    Done.clear();
    bool HasChanged = false;
    auto Show = [&](const MachineFunction &MF, const BlamedStep &Step) {
      ChangeWatch &Watch = *ChangeWatch::active();
      SaveAndRestore Off(Watch.IsOn, false);
      Done.push_back(Step);
      View({[&] { return judgeMidway(MF, Judge); },
            [&] { return Watch.list(MF); }, Watch.Taking});
    };
    // There is no trace yet while the case is parsed.
    ChangeWatch Changes([&](const MachineFunction *MF) {
      if (MF && MF->getName() == Question.Name && LegalizerTrace::active() &&
          (!std::exchange(HasChanged, true) || !IsLegalizer))
        Show(*MF, {});
    });
    auto ShowStep = [&](const BlamedStep &Step, const MachineFunction &MF) {
      if (!Changes.IsOn || MF.getName() != Question.Name)
        return;
      // No hook sees a new memory operand, so such a step may come before any
      // moment. The latest stack is then the parser's.
      if (Done.empty()) {
        Changes.Taking = {};
        Show(MF, {});
      }
      Show(MF, Step);
    };
    StepWatch Steps(ShowStep);
    Changes.TakesStacks = Explains;
    Changes.IsOn = Position == 0;
    unsigned Next = 0;
    auto Observe = [&](StringRef, MachineFunction &MF) {
      Steps.flush(MF);
      if (MF.getName() != Question.Name)
        return Next <= Position;
      Changes.IsOn = ++Next == Position;
      if (Next >= Position) {
        (Next == Position ? Fault.Before : Fault.After) = printBody(MF);
        Show(MF, {});
      }
      return Next <= Position;
    };
    consumeError(Compile(Question.Case, Observe, {}).takeError());
  };
  Turn Found = findTurnInPass(Replay);
  int64_t Last = IsLegalizer ? Found.LastRight + 1 : Found.FirstWrong;
  if (Last <= 0 || Last >= std::ssize(Done))
    return;
  Fault.Made = changeBetween(Found.LastRight, Last, Replay);
  if (Last < std::ssize(Done) && !Done[Last].Opcode.empty())
    Fault.Made.Steps = {Done[Last]};
}

static Error explain(PassFault &Fault, unsigned Position, StageJudge &Judge,
                     ObservedCompile Compile) {
  const PassQuestion &Question = Judge.Question;
  if (Fault.Blamed.stage() == Blame::Stage::Translator) {
    auto Observe = [&](StringRef, MachineFunction &MF) {
      if (MF.getName() == Question.Name) {
        raw_string_ostream(Fault.Before) << MF.getFunction();
        Fault.After = printBody(MF);
      }
      return false;
    };
    return Compile(Question.Case, Observe, {}).takeError();
  }
  if (Position == 0) {
    auto Parsed = ParsedMIR::parse(Question.Case.Text, Question.Target);
    if (!Parsed)
      return Parsed.takeError();
    for (const MachineFunction *MF : (*Parsed)->Functions)
      if (MF->getName() == Question.Name)
        Fault.Before = printBody(*MF);
  }
  findStep(Fault, Position, Judge, Compile);
  return Error::success();
}

/// \p Fault was detected at the last stage, with flags ignored. Moves it, and
/// its \p Position, to the pass that first went wrong or left an untrue flag.
static Error moveToOrigin(PassFault &Fault, unsigned &Position,
                          StageJudge &Judge, ObservedCompile Compile) {
  Watcher Watch(Judge);
  if (Error Failure = Watch.watch(Compile).takeError())
    return Failure;
  if (Watch.Report.Fault && Watch.FaultPosition < Position) {
    Fault.Blamed = Watch.Report.Fault->Blamed;
    Position = Watch.FaultPosition;
  }
  return Error::success();
}

Expected<PassReport> checkMIRInProcess(const PassQuestion &Question,
                                       ObservedCompile Compile) {
  StageJudge Judge(Question);
  PassReport Report;
  unsigned Position = 0;
  {
    Watcher Watch(Judge);
    auto Compiled = Watch.watch(Compile);
    if (!Compiled)
      return Compiled.takeError();
    Report = Watch.Report;
    Position = Watch.FaultPosition;
    if (!Watch.IsDone && Compiled->FailedPass != SelectorPassName)
      Report.Obstacle = Compiled->FailedPass.empty()
                            ? "the function was not compiled"
                            : "a failure in " + Compiled->FailedPass;
  }
  Report.Steps = Judge.Steps;
  if (!Report.Fault && Question.Mode == PassCheckMode::Detect)
    return Report;
  StageJudge Narrowed = Judge.forTrial(Report.Fault ? Report.Fault->Trial : 0);
  if (Question.Mode == PassCheckMode::Detect)
    if (Error Failure =
            moveToOrigin(*Report.Fault, Position, Narrowed, Compile))
      return Failure;
  if (Report.LastRightPass.empty() && Question.Case.Kind == CaseKind::IR)
    if (std::optional<PassFault> Earlier = findIRFault(Narrowed, Compile)) {
      Report.Fault = std::move(Earlier);
      return Report;
    }
  if (Report.Fault) {
    if (Error Failure = explain(*Report.Fault, Position, Narrowed, Compile))
      return Failure;
  } else if (Question.Mode == PassCheckMode::Suspect) {
    Report.Patterns = listMIRPatterns(Question, Compile);
  }
  return Report;
}

} // namespace iselfuzz
