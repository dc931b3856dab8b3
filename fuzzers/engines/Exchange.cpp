#include "fuzzers/engines/Exchange.h"

#include "support/Files.h"
#include "triage/signature/Cause.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

#include <atomic>

namespace iselfuzz {

static constexpr StringLiteral CountsFile = "counts";
static constexpr size_t SelectorCount = std::size(AllSelectors);

/// The file of counts starts with this.
struct Exchange::Totals {
  std::atomic<int64_t> Unclaimed;
  std::atomic<uint64_t> Programs, Defined;
  std::atomic<bool> HasFailed, HasCause;
  /// Here and not in a file of its own, for which a disk may have no room.
  char Cause[1024];
};

/// One for each feature set and selector follows.
struct Exchange::SharedTally {
  std::atomic<uint64_t> Tried, Compiled, Executed, PassesChecked, OnlyCompiled,
      Inconclusive;
};

size_t Exchange::countsBytes(const EnginePlan &Plan) {
  return sizeof(Totals) +
         Plan.Targets.size() * SelectorCount * sizeof(SharedTally);
}

Exchange::Totals &Exchange::totals() const {
  return *reinterpret_cast<Totals *>(Counts.data());
}

Exchange::SharedTally &Exchange::tallyOf(const TargetSpec &Target,
                                         Selector Which) const {
  auto *Tallies = reinterpret_cast<SharedTally *>(&totals() + 1);
  return Tallies[(&Target - Plan.Targets.data()) * SelectorCount +
                 static_cast<size_t>(Which)];
}

Exchange::Exchange(const EnginePlan &Plan, sys::fs::mapped_file_region Counts)
    : Plan(Plan), Inbox(joinPath(Plan.ExchangeFolder, "inbox")),
      Counts(std::move(Counts)) {}

Expected<std::unique_ptr<Exchange>> Exchange::open(const EnginePlan &Plan) {
  using namespace sys::fs;
  std::string Path = joinPath(Plan.ExchangeFolder, CountsFile);
  auto File = openNativeFileForReadWrite(Path, CD_OpenExisting, OF_None);
  if (!File)
    return createFileError(Path, File.takeError());
  std::error_code Failure;
  mapped_file_region Counts(*File, mapped_file_region::readwrite,
                            countsBytes(Plan), 0, Failure);
  std::ignore = closeFile(*File);
  if (Failure)
    return createFileError(Path, Failure);
  return std::unique_ptr<Exchange>(new Exchange(Plan, std::move(Counts)));
}

Expected<std::unique_ptr<Exchange>> Exchange::create(const EnginePlan &Plan,
                                                     uint64_t Programs) {
  if (Error Failure = createFolder(joinPath(Plan.ExchangeFolder, "inbox")))
    return Failure;
  if (Error Failure = writeEnginePlan(Plan))
    return Failure;
  if (Error Failure = writeFile(joinPath(Plan.ExchangeFolder, CountsFile),
                                std::string(countsBytes(Plan), '\0')))
    return Failure;
  auto Made = open(Plan);
  if (Made)
    (*Made)->totals().Unclaimed = std::min<uint64_t>(Programs, INT64_MAX);
  return Made;
}

bool Exchange::claimProgram() { return totals().Unclaimed-- > 0; }

void Exchange::close() { totals().Unclaimed = 0; }
bool Exchange::isClosed() const { return totals().Unclaimed <= 0; }

void Exchange::fail(StringRef Cause) {
  Totals &Shared = totals();
  if (!Shared.HasFailed.exchange(true)) {
    copy(Cause.take_front(sizeof(Shared.Cause) - 1), Shared.Cause);
    Shared.HasCause = true;
  }
  close();
}

Error Exchange::failure() const {
  return totals().HasCause ? createStringError(Twine(totals().Cause))
                           : Error::success();
}

void Exchange::countProgram(bool IsDefined) {
  ++totals().Programs;
  totals().Defined += IsDefined;
}

void Exchange::count(const TargetSpec &Target, Selector Which,
                     const Judgement &Seen) {
  SharedTally &Shared = tallyOf(Target, Which);
  ++Shared.Tried;
  Shared.Compiled += Seen.hasCode();
  Shared.Executed += Seen.Executed > 0;
  Shared.PassesChecked += Seen.PassesChecked;
  Shared.OnlyCompiled += Seen.verdict() == Verdict::Compiled;
  Shared.Inconclusive += Seen.verdict() == Verdict::Inconclusive;
}

void Exchange::copyCountsTo(RunRecord &Run) const {
  Run.Tallies.clear();
  for (const TargetSpec &Target : Plan.Targets)
    for (Selector Which : Plan.Selectors) {
      const SharedTally &Shared = tallyOf(Target, Which);
      Run.Tallies[Target.Name][nameOf(Which).str()] +=
          Tally{.Tried = Shared.Tried,
                .Compiled = Shared.Compiled,
                .Executed = Shared.Executed,
                .PassesChecked = Shared.PassesChecked,
                .OnlyCompiled = Shared.OnlyCompiled,
                .Inconclusive = Shared.Inconclusive};
    }
  Run.Defined = totals().Defined;
  Run.Programs = totals().Programs;
}

/// A posted file has its record on the first line, and then the case.
Error Exchange::post(const FailingCase &Failing) {
  std::string Path =
      joinPath(Inbox, formatv("{0}-{1:x-}.case",
                              static_cast<int>(Failing.Seen.verdict()),
                              xxh3_64bits(signatureOf(Failing).str())));
  if (sys::fs::exists(Path))
    return Error::success();
  return writeFile(
      Path, formatv("{0}\n{1}", toJSON(Failing), Failing.Case.Text).str());
}

Expected<std::optional<FailingCase>> Exchange::take() {
  std::lock_guard Guard(TakeLock);
  Expected<std::vector<std::string>> Waiting = listFolder(Inbox);
  if (!Waiting)
    return Waiting.takeError();
  for (const std::string &Path : *Waiting) {
    if (!Path.ends_with(".case"))
      continue;
    Expected<std::string> Posted = readFile(Path);
    if (!Posted)
      return Posted.takeError();
    if (std::error_code Failure = sys::fs::remove(Path))
      return createFileError(Path, Failure);
    auto [Record, Text] = StringRef(*Posted).split('\n');
    Expected<FailingCase> Failing = json::parse<FailingCase>(Record);
    if (!Failing)
      return createFileError(Path, Failing.takeError());
    Failing->Case.Text = Text;
    return std::move(*Failing);
  }
  return std::nullopt;
}

} // namespace iselfuzz
