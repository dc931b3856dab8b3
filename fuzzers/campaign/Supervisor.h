// What every kind of run has in common: its record, its findings, its time
// limit and its errors.

#pragma once

#include "fuzzers/campaign/Campaign.h"
#include "triage/intake/Ledger.h"

#include <mutex>
#include <stop_token>

namespace iselfuzz {

class Supervisor {
public:
  virtual ~Supervisor() = default;

  /// Calls runJobs(), and saves before, during and after it. A thread of its
  /// own keeps the time, since any job may be waiting on a compiler that hangs.
  Expected<CampaignResult> supervise();

protected:
  Supervisor(const CampaignPlan &Plan, const CampaignFolder &Folder,
             const CampaignListener &Listener, uint64_t Seed,
             Clock::time_point Start);

  /// If \p Failure is an error, ends the run with it. What fails once the
  /// children are abandoned fails because they are, and is ignored.
  static void fail(Error Failure);
  /// When \p Share of the time limit has passed. Never, if there is none.
  Clock::time_point timeAt(double Share) const;

  const CampaignPlan &Plan;
  const CampaignListener &Listener;
  const Clock::time_point Start;
  /// Guards Run, but for its id and its seed, which never change.
  std::mutex Lock;
  RunRecord Run;
  /// By target, the reason of the latest inconclusive program. Lock guards it.
  StringMap<std::string> WhyInconclusive;
  Ledger Known;

private:
  virtual void runJobs() = 0;
  /// Called many times a second, to tell the jobs when to wind down.
  virtual void tick() = 0;
  /// Brings the counts of Run up to date. Lock is held.
  virtual void updateCounts() = 0;
  /// Stores what a later run needs, in files or in the record that is about to
  /// be saved.
  virtual Error saveResumeState(RunRecord &, bool /*IsLast*/) {
    return Error::success();
  }

  void watch(const std::stop_token &Done);
  RunRecord snapshot();
  Error save(bool IsLast = false);
  std::vector<std::string> targetsNotTested() const;
  bool judgedAnything() const;
};

} // namespace iselfuzz
