// iselfuzz merge

#include "triage/store/Merge.h"
#include "cli/Command.h"
#include "fuzzers/campaign/MergeGuidance.h"
#include "fuzzers/campaign/Resume.h"
#include "fuzzers/engines/EngineCorpus.h"

#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

static Expected<ExitStatus> mergeAll();
static Command Merge("merge", "Join the folders of several campaigns",
                     mergeAll);
static ListOption<std::string> Inputs(Merge, cl::Positional, cl::OneOrMore,
                                      cl::desc("<campaign folders>"));
static ValueOption<std::string>
    Out(Merge, "out", cl::Required, cl::value_desc("folder"),
        cl::desc("Gets their findings, and keeps those it has"));
static ValueOption<bool> Json(Merge, "json", cl::desc("Write JSON Lines"));

static Expected<ExitStatus> mergeAll() {
  unsigned Damaged = 0;
  auto Skip = [&](Error Damage) {
    ++Damaged;
    printSkipped(std::move(Damage));
  };
  auto MergeRest = [&](ArrayRef<std::string> Others,
                       const CampaignFolder &Into) -> Error {
    if (Error Failure = shortenOldRuns(Into))
      return Failure;
    if (Error Failure = mergeGuidance(Others, Into.Path, Skip))
      return Failure;
    CorpusLayout OfEngines = corpusOfEngines();
    return mergeCorpora(OfEngines.Folder, OfEngines, Others, Into.Path, Skip);
  };
  Expected<MergeResult> Merged = mergeFolders(Inputs, Out, Skip, MergeRest);
  if (!Merged)
    return Merged.takeError();
  if (Json)
    outs() << json::Object{{"findings", Merged->Findings},
                           {"runs", Merged->Runs},
                           {"damaged", Damaged}}
           << '\n';
  else
    outs() << formatv("{0} findings of {1} runs in {2}\n", Merged->Findings,
                      Merged->Runs, Out.getValue());
  return ExitStatus::NothingFound;
}

} // namespace iselfuzz
