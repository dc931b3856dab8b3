#include "fuzzers/campaign/Supervisor.h"

#include "support/Interrupt.h"

#include "llvm/Support/FormatVariadic.h"

#include <random>
#include <thread>

namespace iselfuzz {

/// Sorts as runs began, and tells apart those of different machines.
static std::string makeRunId() {
  using namespace std::chrono;
  auto Now =
      duration_cast<milliseconds>(system_clock::now().time_since_epoch());
  return formatv("{0}-{1:x-8}", Now.count(), std::random_device()());
}

Supervisor::Supervisor(const CampaignPlan &Plan, const CampaignFolder &Folder,
                       const CampaignListener &Listener, uint64_t Seed,
                       Clock::time_point Start)
    : Plan(Plan), Listener(Listener), Start(Start),
      Run{.Id = makeRunId(),
          .Seed = Seed,
          .Shard = formatv("{0}/{1}", Plan.Shard, Plan.Shards),
          .LLVMVersion = Plan.Tools.Version,
          .StartTime = std::time(nullptr)},
      Known(Folder, Folder.loadFindings(Listener.OnDamage), Run.Id,
            Plan.Tools) {}

void Supervisor::fail(Error Failure) {
  if (!Failure)
    return;
  std::string Message = toString(std::move(Failure));
  std::lock_guard Guard(Lock);
  if (childrenAbandoned())
    return;
  FirstFailure = std::move(Message);
  Failed = true;
  abandonChildren();
}

RunRecord Supervisor::snapshot() {
  std::lock_guard Guard(Lock);
  Run.Seconds = secondsSince(Start);
  Run.CpuSeconds = cpuSecondsUsed();
  updateCounts();
  return Run;
}

Error Supervisor::save(bool IsLast) {
  constexpr size_t MaxSamples = 500;
  {
    std::lock_guard Guard(Lock);
    updateCounts();
    if (Run.Timeline.size() == MaxSamples)
      erase_if(Run.Timeline,
               [Odd = false](const auto &) mutable { return Odd = !Odd; });
    Run.Timeline.push_back({secondsSince(Start), Run.Programs});
  }
  RunRecord Now = snapshot();
  if (Error Failure = Known.flush())
    return Failure;
  if (Error Failure = saveResumeState(Now, IsLast))
    return Failure;
  return Known.Folder.save(Now);
}

void Supervisor::watch(const std::stop_token &Done) {
  constexpr double SecondsBetweenReports = 0.5, SecondsBetweenSaves = 5;
  Clock::time_point LastShown = Start, LastSaved = Start;
  while (!Done.stop_requested()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    tick();
    if (interrupted() || (Plan.Seconds && secondsSince(Start) > *Plan.Seconds))
      abandonChildren();
    if (secondsSince(LastShown) > SecondsBetweenReports) {
      Listener.OnProgress(snapshot(), Known.census());
      LastShown = Clock::now();
    }
    if (secondsSince(LastSaved) > SecondsBetweenSaves) {
      fail(save());
      LastSaved = Clock::now();
    }
  }
}

Expected<CampaignResult> Supervisor::supervise() {
  if (Error Failure = save())
    return Failure;
  {
    std::jthread Watcher([this](const std::stop_token &Done) { watch(Done); });
    runJobs();
  }
  Run.Finished = !Failed && !interrupted();
  Error Unsaved = save(/*IsLast=*/true);
  if (Failed) {
    consumeError(std::move(Unsaved));
    return createStringError(FirstFailure);
  }
  if (Unsaved)
    return Unsaved;
  return CampaignResult{snapshot(), Known.findings()};
}

} // namespace iselfuzz
