#include "fuzzers/campaign/Resume.h"

#include <random>

namespace iselfuzz {

json::Value resumeState(const SchedulePosition &Position,
                        const Intake::Verdicts &Examined) {
  // One that is left out is only examined again if it is ever made again.
  constexpr size_t MaxExamined = 4096;
  json::Object Cases;
  for (const auto &[Case, Name] : Examined) {
    if (Cases.size() == MaxExamined)
      break;
    Cases[Case] = Name;
  }
  return json::Object{{"schedule", Position}, {"examined", std::move(Cases)}};
}

template <typename T>
static std::optional<T> resumeField(const RunRecord &Run, StringLiteral Key) {
  json::Path::Root Root;
  json::ObjectMapper Fields(Run.Resume, Root);
  T Read;
  return Fields && Fields.map(Key, Read) ? std::optional(Read) : std::nullopt;
}

StartingPoint findStartingPoint(const CampaignPlan &Plan,
                                ArrayRef<RunRecord> Earlier) {
  StartingPoint Start{
      Plan.Seed.value_or(std::random_device()()), startOf(Plan), {}};
  for (const RunRecord &Run : Earlier)
    if (auto Examined = resumeField<Intake::Verdicts>(Run, "examined"))
      Start.Examined.merge(*Examined);

  for (const RunRecord &Run : reverse(Earlier)) {
    auto Left = resumeField<SchedulePosition>(Run, "schedule");
    if (Left && Left->Models.empty())
      Left->Models = Start.Position.Models;
    if (!Left || Left->PlanKey != Start.Position.PlanKey ||
        Left->Models.size() != Start.Position.Models.size() ||
        Run.Seed != Plan.Seed.value_or(Run.Seed))
      continue;
    if (Plan.Seed && Plan.Programs) {
      if (Left->Goal == *Plan.Programs && Left->Dealt < Left->Goal)
        return {Run.Seed, std::move(*Left), std::move(Start.Examined)};
      break;
    }
    Start.Seed = Run.Seed;
    Start.Position = std::move(*Left);
    break;
  }
  Start.Position.Goal =
      Plan.Programs ? Start.Position.Dealt + *Plan.Programs : 0;
  return Start;
}

/// Says whether there was anything to drop.
static bool shorten(RunRecord &Run) {
  constexpr size_t MaxSamples = 16;
  bool IsLong = Run.Timeline.size() > MaxSamples;
  while (Run.Timeline.size() > MaxSamples)
    erase_if(Run.Timeline,
             [Odd = false](const auto &) mutable { return Odd = !Odd; });
  if (auto Left = resumeField<SchedulePosition>(Run, "schedule")) {
    Left->Models.clear();
    json::Value Short = resumeState(*Left, {});
    IsLong |= Short != Run.Resume;
    Run.Resume = std::move(Short);
  }
  return IsLong;
}

Error shortenOldRuns(const CampaignFolder &Folder, size_t Coming) {
  std::vector<RunRecord> Runs = Folder.loadRuns(consumeError);
  Runs.resize(Runs.size() - std::min(Runs.size(), WholeRuns - Coming));
  for (RunRecord &Run : Runs)
    if (shorten(Run))
      if (Error Failure = Folder.saveProgress(Run))
        return Failure;
  return Error::success();
}

} // namespace iselfuzz
