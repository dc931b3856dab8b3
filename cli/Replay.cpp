// iselfuzz replay

#include "triage/evidence/Replay.h"
#include "cli/BaselineOption.h"
#include "cli/CheckOptions.h"
#include "support/Escape.h"
#include "support/Parallel.h"
#include "target/versions/TooNew.h"
#include "triage/store/CampaignFolder.h"
#include "triage/store/KnownFailures.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace iselfuzz {

static Expected<ExitStatus> replayAll();
static Command Replay("replay", "Judge stored findings again", replayAll);
static ValueOption<std::string>
    Path(Replay, cl::Positional, cl::Required,
         cl::desc("<a campaign's folder, or a finding's>"));
static JobsFlag Jobs(Replay);
static ValueOption<std::string>
    KnownFile(Replay, "known", cl::value_desc("file"),
              cl::desc("Known failures, which leave the exit status at 0"));
static ValueOption<bool> Json(Replay, "json", cl::desc("Write JSON Lines"));
static ValueOption<int64_t>
    Since(Replay, "since", cl::value_desc("seconds since 1970"),
          cl::desc("Only the findings that were first seen or came back then "
                   "or later"));
static LlcFlag Llc(Replay);
static BaselineFlag Baseline(Replay);

namespace {
struct Entry {
  Finding Found;
  std::string Folder;
  /// Unset if it is damaged.
  std::optional<Replayed> Result;
};

struct Selection {
  /// Holds the lock. Null for a finding that lies in no campaign.
  std::unique_ptr<CampaignFolder> Campaign;
  std::vector<Finding> All;
  std::vector<Entry> Chosen;
  unsigned Damaged = 0;

  void skip(Error Damage) {
    ++Damaged;
    printSkipped(std::move(Damage));
  }
};
} // namespace

static Error openCampaign(StringRef Folder, Selection &Work) {
  return CampaignFolder::open(Folder, CampaignFolder::Access::Write)
      .moveInto(Work.Campaign);
}

static Error selectOne(Selection &Work) {
  SmallString<128> Real;
  if (std::error_code Failure = sys::fs::real_path(Path, Real))
    return createFileError(Path, Failure);
  StringRef Around = sys::path::parent_path(sys::path::parent_path(Real));
  if (expectedToOptional(
          CampaignFolder::open(Around, CampaignFolder::Access::Read))) {
    if (Error Failure = openCampaign(Around, Work))
      return Failure;
    Work.All = Work.Campaign->loadFindings(consumeError);
  }
  Expected<Finding> Found = loadFinding(Path);
  if (!Found)
    return Found.takeError();
  if (Work.Campaign)
    Found->Id = sys::path::filename(Real);
  Work.Chosen.push_back({std::move(*Found), Path, {}});
  return Error::success();
}

static Error selectAll(Selection &Work) {
  if (Error Failure = openCampaign(Path, Work))
    return Failure;
  Work.All = Work.Campaign->loadFindings(
      [&](Error Damage) { Work.skip(std::move(Damage)); });
  for (const Finding &Found : Work.All)
    if (!Since.getNumOccurrences() || Found.firstTime() >= Since ||
        (!Found.isFixed() && Found.StatusTime >= Since))
      Work.Chosen.push_back({Found, Work.Campaign->pathOf(Found), {}});
  return Error::success();
}

static Error replayChosen(Selection &Work, const Toolchain &Tools,
                          const std::optional<Toolchain> &Before,
                          unsigned Threads) {
  Replayer Shared(Work.All);
  auto ReplayOne = [&](Entry &Each, Judge &TheJudge) -> Error {
    auto &[Found, Folder, Result] = Each;
    Error Damage = Replayer::checkIntact(Found, Folder, TheJudge);
    if (!Damage)
      return Shared.replay(Found, Folder, TheJudge).moveInto(Result);
    if (unsigned Version = 0;
        !StringRef(Found.LLVMVersion).consumeInteger(10, Version) &&
        Version > LLVM_VERSION_MAJOR) {
      Result = Replayed{
          .Reason = toString(adviseIfTooNew(std::move(Damage), Version))};
      return Error::success();
    }
#pragma omp critical
    Work.skip(std::move(Damage));
    return Error::success();
  };
  return forEachInParallel<Judge>(Work.Chosen, Threads, ReplayOne, Tools,
                                  Before);
}

static StringRef outcomeName(const Replayed &Result) {
  return Result.Status ? nameOf(*Result.Status) : "inconclusive";
}

static bool fails(const Entry &Each) {
  return Each.Result && Each.Result->Status &&
         *Each.Result->Status != FindingStatus::Fixed;
}

static bool isRegression(const Entry &Each) {
  return Baseline.isGiven() && fails(Each) && Each.Found.isRegression();
}

static void print(const Entry &Each, const Replayed &Result, bool IsKnown) {
  const Finding &Found = Each.Found;
  if (!Json) {
    outs() << formatv("{0}{1}: {2}\n    {3}\n",
                      isRegression(Each) ? "regression" : outcomeName(Result),
                      IsKnown ? " (known)" : "",
                      printableLine(Found.Name.str()),
                      printableLine(Each.Folder));
    if (Baseline.isGiven() && fails(Each))
      outs() << "    baseline: "
             << printableLine(Found.best().Before->describe()) << '\n';
    if (!Result.NewAlias.empty())
      outs() << "    now also: " << printableLine(Result.NewAlias) << '\n';
    if (!Result.Reason.empty())
      outs() << "    " << printableLine(Result.Reason) << '\n';
    return;
  }
  json::Object Line =
      describeFinding(Found, json::Object{{"id", printableLine(Found.Id)},
                                          {"path", printableLine(Each.Folder)},
                                          {"outcome", outcomeName(Result)},
                                          {"status", nameOf(Found.Status)},
                                          {"known", IsKnown}});
  if (Baseline.isGiven())
    Line["regression"] = isRegression(Each);
  if (!Result.NewAlias.empty())
    Line["alias"] = printableLine(Result.NewAlias);
  if (!Result.Reason.empty())
    Line["reason"] = printableLine(Result.Reason);
  outs() << json::Value(std::move(Line)) << '\n';
}

static ExitStatus report(const Selection &Work, const KnownFailures &Known,
                         const Toolchain &Tools) {
  StringMap<unsigned> Counts;
  const OldestFindings Oldest(Work.All);
  bool AnyJudged = false, AnyFails = false;
  for (const Entry &Each : Work.Chosen) {
    if (!Each.Result)
      continue;
    bool IsKnown = Known.match(Each.Found, Oldest);
    print(Each, *Each.Result, IsKnown);
    ++Counts[outcomeName(*Each.Result)];
    AnyJudged |= Each.Result->Status.has_value();
    AnyFails |=
        (Baseline.isGiven() ? isRegression(Each) : fails(Each)) && !IsKnown;
  }
  (Json ? errs() : outs()) << formatv(
      "LLVM {0}: {1} back, {2} failing, {3} fixed, {4} inconclusive, {5} "
      "damaged{6}\n",
      Tools.Version, Counts.lookup("back"), Counts.lookup("failing"),
      Counts.lookup("fixed"), Counts.lookup("inconclusive"), Work.Damaged,
      Baseline.isGiven()
          ? formatv("; regressions: {0}", count_if(Work.Chosen, isRegression))
                .str()
          : "");
  bool IsEmpty = Work.Chosen.empty() && !Work.Damaged;
  return exitStatus(AnyFails, AnyJudged || IsEmpty);
}

static Expected<ExitStatus> replayAll() {
  Expected<unsigned> Threads = Jobs.count();
  if (!Threads)
    return Threads.takeError();
  Expected<Toolchain> Tools = Llc.toolchain();
  if (!Tools)
    return Tools.takeError();
  auto Before = Baseline.toolchain(*Tools);
  if (!Before)
    return Before.takeError();
  KnownFailures Known;
  if (KnownFile.getNumOccurrences())
    if (Error Failure = KnownFailures::read(KnownFile).moveInto(Known))
      return Failure;

  Selection Work;
  bool IsOne = isFindingFolder(Path);
  if (Error Failure = IsOne ? selectOne(Work) : selectAll(Work))
    return Failure;
  if (Error Failure = replayChosen(Work, *Tools, *Before, *Threads))
    return Failure;
  std::ranges::stable_partition(Work.Chosen, isRegression);
  if (IsOne && Work.Damaged)
    return ExitStatus::BadInput;
  return report(Work, Known, *Tools);
}

} // namespace iselfuzz
