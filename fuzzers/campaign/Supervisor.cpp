#include "fuzzers/campaign/Supervisor.h"

#include "fuzzers/campaign/Resume.h"
#include "support/Breakdown.h"
#include "support/Interrupt.h"

#include "llvm/Support/FormatVariadic.h"

#include <csignal>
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

static int64_t calendarTimeOf(Clock::time_point Moment) {
  using std::chrono::system_clock;
  return system_clock::to_time_t(system_clock::now() - (Clock::now() - Moment));
}

Supervisor::Supervisor(const CampaignPlan &Plan, const CampaignFolder &Folder,
                       const CampaignListener &Listener, uint64_t Seed,
                       Clock::time_point Start)
    : Plan(Plan), Listener(Listener), Start(Start),
      Run{.Id = makeRunId(),
          .Seed = Seed,
          .Shard = formatv("{0}/{1}", Plan.Shard, Plan.Shards),
          .LLVMVersion = Plan.Tools.Version,
          .StartTime = calendarTimeOf(Start)},
      Known(Folder, Folder.loadFindings(Listener.OnDamage), Run.Id,
            Plan.Tools) {}

void Supervisor::fail(Error Failure) {
  if (Failure)
    consumeError(breakDown(toString(std::move(Failure))));
}

Clock::time_point Supervisor::timeAt(double Share) const {
  return Plan.Seconds
             ? secondsFromNow(Share * *Plan.Seconds - secondsSince(Start))
             : Clock::time_point::max();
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
    if (interrupted() || Clock::now() > timeAt(1))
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

/// A few programs may all be inconclusive by chance, but not many.
std::vector<std::string> Supervisor::targetsNotTested() const {
  constexpr uint64_t TooManyForChance = 32;
  std::vector<std::string> Errors;
  for (const std::vector<TargetSpec> &Sets : Plan.Targets) {
    const std::string &Name = Sets.front().Name;
    Tally Counts;
    if (auto Row = Run.Tallies.find(Name); Row != Run.Tallies.end())
      for (const Tally &More : make_second_range(Row->second))
        Counts += More;
    bool IsRun = any_of(Sets, std::mem_fn(&TargetSpec::isExecuted));
    if (Counts.Inconclusive < TooManyForChance ||
        (IsRun ? Counts.Executed : Counts.Compiled) > 0)
      continue;
    std::string Why = WhyInconclusive.lookup(Name);
    Errors.push_back(formatv("no program could be {0} for {1}{2}{3}",
                             IsRun ? "run" : "compiled", Name,
                             Why.empty() ? "" : ": ", Why));
  }
  return Errors;
}

bool Supervisor::judgedAnything() const {
  return any_of(Plan.Selectors, [&](Selector Which) {
    Tally Counts = Run.total(nameOf(Which));
    return Counts.Compiled > 0 || Counts.Tried > Counts.Inconclusive;
  });
}

Expected<CampaignResult> Supervisor::supervise() {
  if (Error Failure = shortenOldRuns(Known.Folder, /*Coming=*/1))
    return Failure;
  if (Error Failure = save())
    return Failure;
  {
    std::jthread Watcher([this](const std::stop_token &Done) { watch(Done); });
    runJobs();
  }
  auto Note = [&](const std::string &Cause) {
    if (std::string Text = json::fixUTF8(Cause);
        !is_contained(Run.Errors, Text))
      Run.Errors.push_back(std::move(Text));
  };
  if (Error Broken = checkForBreakdown())
    Note(toString(std::move(Broken)));
  int Signal = interruptingSignal();
  Run.Finished = Run.Errors.empty() && !Signal;
  updateCounts();
  for_each(targetsNotTested(), Note);
  bool Failed = !Run.Errors.empty() || (Signal && Signal != SIGINT);
  if (Signal)
    Note(formatv("the run was stopped by {0} after {1:f0} s",
                 signalName(Signal), secondsSince(Start)));
  if (Run.Errors.empty() && !judgedAnything())
    Note("no program could be judged");
  if (Error Unsaved = save(/*IsLast=*/true)) {
    Note(toString(std::move(Unsaved)));
    Run.Finished = false;
    Failed = true;
    // Whatever could not be written, there may be room to say so.
    consumeError(Known.Folder.save(snapshot()));
  }
  return CampaignResult{snapshot(), Known.findings(), Failed};
}

} // namespace iselfuzz
