// Follows SelectionDAG from phase to phase, and then through the phase at
// fault.

#include "oracles/stages/BuilderCheck.h"
#include "oracles/stages/DAGSuspects.h"
#include "oracles/stages/IRCheck.h"

namespace iselfuzz {

/// Among the milestones. The last is judged first, as it is mostly right.
static Turn findPhase(DAGTimeline &Timeline, StageJudge &Judge,
                      PassReport &Report) {
  auto Probe =
      [&](int64_t First,
          int64_t Limit) -> std::optional<std::pair<int64_t, StageState>> {
    for (int64_t Index : seq(First, Limit)) {
      StageVerdict Verdict = Timeline.judge(Judge, Timeline.Milestones[Index]);
      if (Verdict.State == StageState::Unclear) {
        if (Report.Obstacle.empty())
          Report.Obstacle = Verdict.Obstacle;
        continue;
      }
      if (Verdict.State == StageState::Wrong) {
        // The trial that is wrong at the end is the one to follow.
        if (!Report.Fault || Report.Fault->Trial == Verdict.Fault.Trial)
          Report.Fault = Verdict.Fault;
      } else {
        Report.Compared = Verdict.Compared;
        Report.LastRightPass = nameOf(Timeline.Milestones[Index].When.Phase);
      }
      return {{Index, Verdict.State}};
    }
    return std::nullopt;
  };
  int64_t Count = std::ssize(Timeline.Milestones);
  auto Last = Probe(Count - 1, Count);
  if (Last && Last->second == StageState::Right)
    return {Count - 1, Count};
  return findTurn({-1, Count - 1, Last.has_value()}, Probe);
}

/// Whether what the builder seems to get wrong may be our model of a stack, or
/// of a convention with nodes of its own.
static bool mayBeOurModel(const Change &Made, DAGTimeline &Timeline,
                          StageJudge &Judge) {
  return Made.Steps.empty() || Made.Steps[0].Opcode == "call" ||
         (Made.Steps[0].Opcode == PassingStep &&
          Timeline.hasStackArguments()) ||
         !Timeline.judge(Judge, Timeline.Milestones[0]).Obstacle.empty();
}

/// Narrows the turn between two milestones down, for the one trial of \p Judge.
static void findStep(DAGTimeline &Timeline, StageJudge &Judge, Turn Phases,
                     PassReport &Report) {
  std::vector<DAGMoment> Moments;
  auto Replay = [&](bool Explains, function_ref<void(const Moment &)> View) {
    Moments.clear();
    auto Show = [&](const DAGMoment &Now) {
      DAGWatch &Watch = *DAGWatch::active();
      Moments.push_back(Now);
      View({[&] {
              return Timeline.judge(Judge, Now.DAG, Watch.snapshot()).State;
            },
            [&] { return Watch.list(); }, Watch.Taking});
    };
    DAGWatch Watch(Timeline.Name, Timeline.Context, Show);
    Watch.Explains = Explains;
    Timeline.replay();
  };
  Turn Steps = Phases;
  Steps.FirstWrong = Timeline.Milestones[Phases.FirstWrong].When.Number;
  if (Phases.LastRight >= 0) {
    Steps.LastRight = Timeline.Milestones[Phases.LastRight].When.Number;
    Steps = findTurnByReplay(Steps, Replay);
  }
  if (Steps.WasWrong && Steps.LastRight >= 0 &&
      Steps.FirstWrong == Steps.LastRight + 1) {
    Change Made = changeBetween(Steps.LastRight, Steps.FirstWrong, Replay);
    // The phase's end may be unclear again.
    if (!Report.Fault)
      Report.Fault = {.Blamed = {.Basis = Grounds::Comparison}};
    Report.Fault->Blamed.Pass = nameOf(Moments.at(Steps.FirstWrong).Phase);
    Report.Fault->Made = std::move(Made);
    return;
  }
  if (Report.Obstacle.empty())
    Report.Obstacle = "steps that cannot be told apart";
  // It is a miscompile all the same, though no one step is known.
  if (Report.Fault)
    Report.Fault->Blamed = {};
  if (Timeline.Question.Mode == PassCheckMode::Suspect)
    listDAGSuspects(Timeline, Steps, Report);
}

static PassReport checkFunction(DAGTimeline &Timeline,
                                ObservedCompile Compile) {
  const PassQuestion &Question = Timeline.Question;
  bool Detects = Question.Mode == PassCheckMode::Detect;
  if (!Timeline.IR)
    return {.Obstacle = "the function was not compiled"};
  PassReport Report;
  StageJudge Judge(Question);
  Turn Phases = findPhase(Timeline, Judge, Report);
  if (Phases.LastRight < 0 && !Phases.WasWrong)
    if (StageVerdict Verdict = Judge.judge(*Timeline.IR);
        Verdict.State == StageState::Wrong)
      Report.Fault = Verdict.Fault;
  Report.Steps = Judge.Steps;
  if (Phases.FirstWrong == std::ssize(Timeline.Milestones)) {
    if (Question.Mode == PassCheckMode::Suspect)
      listDAGSuspects(Timeline, {INT_MAX, INT_MAX}, Report);
    return Report;
  }
  if (Detects && !Report.Fault)
    return Report;

  std::optional<PassFault> Detected = Detects ? Report.Fault : std::nullopt;
  StageJudge Narrowed = Judge.forTrial(Report.Fault ? Report.Fault->Trial : 0);
  bool ModelsHold = Phases.LastRight >= 0;
  // With flags, and with one trial, it may be wrong sooner.
  if (Detects)
    Phases = findPhase(Timeline, Narrowed, Report);
  if (std::optional<PassFault> Earlier = Phases.LastRight < 0
                                             ? findIRFault(Narrowed, Compile)
                                             : std::nullopt) {
    Report.Fault = std::move(Earlier);
  } else if (Report.Fault && Phases.WasWrong && Phases.FirstWrong == 0) {
    Report.Fault->Blamed.Pass = BuilderPassName;
    Report.Fault->Made = findMisbuilt(Timeline, Narrowed, *Report.Fault);
    if (Detects && mayBeOurModel(Report.Fault->Made, Timeline, Narrowed))
      return {.Obstacle = "the passing of values"};
  } else if (Detects && !ModelsHold) {
    return {.Obstacle = Report.Obstacle.empty() ? "the passing of values"
                                                : Report.Obstacle};
  } else if (Phases.FirstWrong < std::ssize(Timeline.Milestones)) {
    findStep(Timeline, Narrowed, Phases, Report);
  }
  if (Detected && Report.Fault) {
    Report.Fault->What = Detected->What;
    Report.Fault->IsConcrete = true;
  }
  return Report;
}

Expected<PassReport> checkDAGsInProcess(const PassQuestion &Question,
                                        ObservedCompile Compile) {
  auto Timeline = DAGTimeline::record(Question, Question.Name, Compile);
  if (!Timeline)
    return Timeline.takeError();
  PassReport Report = checkFunction(**Timeline, Compile);
  bool IsInCall = Report.Fault && !Report.Fault->Made.Steps.empty() &&
                  Report.Fault->Made.Steps[0].Opcode == "call";
  if ((Report.Fault && !IsInCall) || Question.Mode == PassCheckMode::Detect ||
      !(*Timeline)->IR)
    return Report;
  // The fault may be in a function that it calls.
  for (const Function &Callee : *(*Timeline)->IR) {
    if (Callee.isDeclaration() || Callee.getName() == Question.Name)
      continue;
    auto Own = DAGTimeline::record(Question, Callee.getName(), Compile);
    if (!Own)
      return Own.takeError();
    PassReport More = checkFunction(**Own, Compile);
    if (More.Fault && (!IsInCall || More.Fault->Blamed.Pass != BuilderPassName))
      return More;
    append_range(Report.Unchecked, More.Unchecked);
    append_range(Report.Patterns, More.Patterns);
    if (Report.Obstacle.empty())
      Report.Obstacle = More.Obstacle;
  }
  return Report;
}

} // namespace iselfuzz
