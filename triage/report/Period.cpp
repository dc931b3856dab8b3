#include "triage/report/Report.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

/// A run that is killed outright stores no cause, and nor does version 1.
static std::vector<std::string> causesOf(const RunRecord &Run) {
  if (!Run.Errors.empty())
    return Run.Errors;
  if (!Run.Finished)
    return {"it has not finished: it was killed, could not write to its "
            "folder, or is still going"};
  if (!Run.Programs)
    return {"no program could be judged"};
  return {};
}

std::vector<const RunRecord *> runsInPeriod(ArrayRef<RunRecord> Runs,
                                            std::optional<int64_t> Since) {
  auto CountOfShards = [](StringRef Shard) { return Shard.split('/').second; };
  StringSet<> Shards;
  auto IsInPeriod = [&](const RunRecord &Run) {
    if (Since)
      return Run.StartTime >= *Since || Run.StartTime + Run.Seconds > *Since;
    return Run.Seed == Runs.back().Seed &&
           CountOfShards(Run.Shard) == CountOfShards(Runs.back().Shard) &&
           Shards.insert(Run.Shard).second;
  };
  std::vector<const RunRecord *> Chosen;
  for (const RunRecord &Run : reverse(Runs))
    if (IsInPeriod(Run))
      Chosen.push_back(&Run);
  return Chosen;
}

std::vector<std::string> errorsOfRuns(ArrayRef<RunRecord> Runs,
                                      std::optional<int64_t> Since) {
  std::vector<std::string> Errors;
  for (const RunRecord *Run : runsInPeriod(Runs, Since))
    for (const std::string &Cause : causesOf(*Run))
      Errors.push_back(
          formatv("run {0}{1}: {2}", Run->Id,
                  Run->Shard == "1/1" ? "" : ", shard " + Run->Shard, Cause));
  return Errors;
}

} // namespace iselfuzz
