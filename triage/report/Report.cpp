#include "triage/report/Report.h"

#include "support/Escape.h"
#include "triage/evidence/Upstream.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <ctime>

namespace iselfuzz {

StringRef standingName(Standing Which) {
  static constexpr StringLiteral Names[] = {"new", "back", "failing", "known",
                                            "fixed"};
  return Names[static_cast<int>(Which)];
}

std::string countOf(size_t Count, Verdict Which) {
  static constexpr StringLiteral Nouns[] = {
      "miscompile", "crash", "hang", "verifier error", "selection failure"};
  StringRef Plural = Which == Verdict::Crash ? "es" : "s";
  return formatv("{0} {1}{2}", Count, Nouns[static_cast<int>(Which)],
                 Count == 1 ? "" : Plural);
}

/// Such as "2026-03-01 02:00 UTC".
static std::string formatTime(int64_t Time) {
  std::time_t Plain = Time;
  std::tm Parts;
  char Text[64];
  if (!gmtime_r(&Plain, &Parts) ||
      !std::strftime(Text, sizeof Text, "%Y-%m-%d %H:%M UTC", &Parts))
    return "an unknown time";
  return Text;
}

std::string formatDuration(double Seconds) {
  auto [Unit, Name] = Seconds < 120    ? std::pair(1, " s")
                      : Seconds < 7200 ? std::pair(60, " min")
                                       : std::pair(3600, " h");
  std::string Number = formatv("{0:f1}", Seconds / Unit);
  return (StringRef(Number).rtrim('0').rtrim('.') + Name).str();
}

static std::string clip(StringRef Text, size_t MaxBytes) {
  Text = Text.rtrim();
  if (Text.size() <= MaxBytes)
    return Text.str();
  return formatv("{0} [and {1} more bytes]", Text.take_front(MaxBytes),
                 Text.size() - MaxBytes);
}

StringRef ReportedFinding::label() const {
  return IsRegression    ? "regression"
         : isOnlyFound() ? "newly found"
                         : standingName(Stands);
}

std::string ReportedFinding::caseText() const {
  return clip(Found.best().Case.Text, 8000);
}

/// With i9 before i10.
static std::string listOf(const std::set<std::string> &Names) {
  SmallVector<StringRef> Sorted(Names.begin(), Names.end());
  sort(Sorted,
       [](StringRef A, StringRef B) { return A.compare_numeric(B) < 0; });
  return join(Sorted, ", ");
}

std::vector<Fact> ReportedFinding::facts() const {
  std::vector<Fact> Facts;
  auto Add = [&](StringRef Label, StringRef Text) {
    if (!Text.empty())
      Facts.push_back({Label, clip(Text, 3000)});
  };
  const Judgement &Seen = Found.best().Seen;
  Add("Message", Seen.reason());
  if (Seen.miscompile()) {
    Add("Input", Seen.miscompile()->Input);
    Add("Expected", Seen.miscompile()->Expected);
    Add("Actual", Seen.miscompile()->Actual);
    Add("Garbage", Seen.miscompile()->Garbage);
    Add("Note", Seen.miscompile()->caveat());
  }
  if (Found.best().Before)
    Add("Baseline", Found.best().Before->describe());
  Add("Pass", Seen.blame().Pass);
  Add("Culprit", Seen.culprit());
  Add("Before", Seen.blame().Before);
  Add("After", Seen.blame().After);
  Add("Workaround", Seen.blame().Workaround);
  if (Seen.verdict() == Verdict::Crash)
    Add("Stack", join(ArrayRef(Seen.blame().Frames).take_front(6), "\n"));
  if (Seen.failure())
    Add("Explanation", Seen.failure()->Explanation);
  Add("Command", shellCommand(Found.best().llcCommand(Found.bestFile())));
  Add("Types", listOf(Found.Types));
  Add("Seen on", listOf(Found.Targets));
  Add("LLVM", Found.LLVMVersion + " " + Found.LLVMRevision);
  std::string History = formatv("first seen {0}, {1}x in all",
                                formatTime(Found.firstTime()), Found.count());
  if (Found.StatusTime)
    History +=
        formatv("; {0} since {1}", Stands == Standing::Fixed ? "fixed" : "back",
                formatTime(Found.StatusTime));
  Add("History", History);
  Add("Signature", Found.Name.str());
  Add("See also", join(likelyReports(Found.Name), "\n"));
  if (Known)
    Add("Known", StringRef(Known->Reason + " " + Known->Link).ltrim());
  return Facts;
}

std::string MatrixCell::describePrograms(StringRef Separator) const {
  if (!Programs.Tried)
    return "not fuzzed";
  std::string Text =
      formatv("{0:N} programs{3}{1}% compiled{3}{2}% executed", Programs.Tried,
              100 * Programs.Compiled / Programs.Tried,
              100 * Programs.Executed / Programs.Tried, Separator);
  for (auto [Count, Name] : {std::pair(Programs.OnlyCompiled, "only compiled"),
                             {Programs.Inconclusive, "inconclusive"}})
    if (uint64_t Share = 100 * Count / Programs.Tried)
      Text += formatv("{0}{1}% {2}", Separator, Share, Name);
  return Text;
}

size_t Report::count(Standing Which) const {
  return count_if(Findings, [&](const ReportedFinding &Each) {
    return Each.Stands == Which;
  });
}

size_t Report::countRegressions() const {
  return count_if(Findings, std::mem_fn(&ReportedFinding::IsRegression));
}

size_t Report::countOnlyFound() const {
  return count_if(Findings, std::mem_fn(&ReportedFinding::isOnlyFound));
}

std::string Report::headline() const {
  SmallVector<std::string> Parts;
  if (size_t Count = countRegressions())
    Parts.push_back(formatv("{0} regression{1}", Count, Count == 1 ? "" : "s"));
  for (Standing Which : {Standing::New, Standing::Back})
    if (size_t Count = count_if(Findings, [&](const ReportedFinding &Each) {
          return Each.label() == standingName(Which);
        }))
      Parts.push_back(formatv("{0} {1}", Count, standingName(Which)));
  if (Parts.empty() && Errors.empty() && Changes && !Changes->Changed)
    Parts.emplace_back("The patch was not tested");
  if (!Errors.empty())
    Parts.emplace_back(Parts.empty() ? "Not all was checked"
                                     : "not all was checked");
  if (Parts.empty())
    Parts.emplace_back(Changes || countOnlyFound() ? "No regression"
                                                   : "Nothing new");
  return join(Parts, " and ") + (Since ? " since " + formatTime(Since) : "");
}

std::string Report::describeRest() const {
  std::string Text = formatv("{0} still failing, {1} known, {2} fixed",
                             count(Standing::Failing), count(Standing::Known),
                             count(Standing::Fixed));
  if (size_t Count = countOnlyFound())
    Text.insert(0, formatv("{0} newly found but in the baseline too, ", Count));
  if (auto Just = count_if(Findings, std::mem_fn(&ReportedFinding::JustFixed)))
    Text += formatv(" ({0} just now)", Just);
  return Text;
}

std::string Report::describeRuns() const {
  if (Runs.empty())
    return "No runs";
  uint64_t Programs = 0;
  double CpuSeconds = 0;
  for (const RunRecord &Run : Runs) {
    Programs += Run.Programs;
    CpuSeconds += Run.CpuSeconds;
  }
  const RunRecord &Last = Runs.back();
  return formatv("{0:N} programs in {1} of CPU time over {2} run{3}; the "
                 "latest had LLVM {4} and seed {5}{6}",
                 Programs, formatDuration(CpuSeconds), Runs.size(),
                 Runs.size() == 1 ? "" : "s", Last.LLVMVersion, Last.Seed,
                 Last.Finished ? "" : ", and did not finish");
}

static void fillMatrix(Report &Told) {
  for (const RunRecord &Run : Told.Runs)
    for (const auto &[Target, BySelector] : Run.Tallies)
      for (Selector Which : AllSelectors)
        if (auto Counts = BySelector.find(nameOf(Which).str());
            Counts != BySelector.end())
          Told.Matrix[Target][Counts->first].Programs += Counts->second;
  for (const ReportedFinding &Each : Told.Findings) {
    MatrixCell &Cell = Told.Matrix[Each.target().str()][Each.selector().str()];
    if (Each.Stands != Standing::Fixed)
      ++Cell.Findings[Each.Found.verdict()];
  }
  for (Selector Which : AllSelectors)
    if (is_contained(DefaultSelectors, Which) ||
        any_of(Told.Matrix, [&](const auto &Row) {
          return Row.second.contains(nameOf(Which).str());
        }))
      Told.Selectors.push_back(Which);
  // In the order of a row's cells.
  sort(Told.Selectors,
       [](Selector A, Selector B) { return nameOf(A) < nameOf(B); });
  for (auto &[Target, Row] : Told.Matrix)
    for (Selector Which : Told.Selectors)
      Row.try_emplace(nameOf(Which).str());
}

/// Times are whole seconds. If the period starts with the run \p Opener, what
/// another run saw in that very second came before it.
static Standing standingOf(const Finding &Found, bool IsKnown, int64_t Since,
                           StringRef Opener) {
  if (Found.isFixed())
    return Standing::Fixed;
  if (IsKnown)
    return Standing::Known;
  // A second replay calls it failing again, but keeps the time.
  if (Found.StatusTime && Found.StatusTime >= Since)
    return Standing::Back;
  bool SeenBefore = any_of(Found.Sightings, [&](const auto &ByRun) {
    bool LosesTies = !Opener.empty() && ByRun.first != Opener;
    return ByRun.second.FirstTime < Since + LosesTies;
  });
  return SeenBefore ? Standing::Failing : Standing::New;
}

/// Shards add up. Of a function's blocks, the most that one reached is told.
static void addReview(Report &Told, const RunRecord &Run) {
  if (Run.Changes)
    Told.Changes = Told.Changes.value_or(ChangeTally()) += *Run.Changes;
  for (const WorseCase &More : Run.Worse)
    if (auto Same = find_if(Told.Worse,
                            [&](const WorseCase &Old) {
                              return Old.explains(More) && More.explains(Old);
                            });
        Same != Told.Worse.end())
      Same->Count += More.Count;
    else
      Told.Worse.push_back(More);
  std::ranges::stable_sort(Told.Worse, std::greater(), &WorseCase::Count);
  for (const TouchedFunction &More : Run.Touched)
    if (auto Same =
            std::ranges::find(Told.Touched, More.Name, &TouchedFunction::Name);
        Same == Told.Touched.end())
      Told.Touched.push_back(More);
    else if (Same->Blocks == More.Blocks)
      Same->Reached = std::max(Same->Reached, More.Reached);
}

Report makeReport(const CampaignFolder &Folder, const KnownFailures &Known,
                  std::optional<int64_t> Since) {
  Report Told{.Since = Since.value_or(0)};
  auto Note = [&](Error Damage) {
    Told.Damage.push_back(toString(std::move(Damage)));
  };
  Told.Runs = Folder.loadRuns(Note);
  Told.Unfired = UnfiredPatterns::loadAll(Folder.Path, Note);
  Told.Errors = errorsOfRuns(Told.Runs, Since);
  for (const RunRecord *Run : runsInPeriod(Told.Runs, Since))
    addReview(Told, *Run);
  StringRef Opener;
  if (!Since && !Told.Runs.empty()) {
    Told.Since = Told.Runs.back().StartTime;
    Opener = Told.Runs.back().Id;
  }

  const std::vector<Finding> All = Folder.loadFindings(Note);
  const OldestFindings Oldest(All);
  std::set<const KnownFailures::Entry *> Used;
  for (const Finding &Found : All) {
    ReportedFinding &Each = Told.Findings.emplace_back();
    auto Matches = Known.allMatches(Found, Oldest);
    if (!Matches.empty())
      Each.Known = *Matches.front();
    if (!Found.isFixed())
      Used.insert(Matches.begin(), Matches.end());
    Each.Folder = Folder.pathOf(Found);
    Each.Stands = standingOf(Found, Each.Known.has_value(), Told.Since, Opener);
    Each.JustFixed =
        Each.Stands == Standing::Fixed && Found.StatusTime >= Told.Since;
    Each.IsRegression = !Each.Known && Found.regressedSince(Told.Since);
    Each.Found = Found;
  }
  stable_sort(Told.Findings, [](const auto &A, const auto &B) {
    return std::tuple(!A.IsRegression, A.Found.verdict(), A.isOnlyFound(),
                      A.Stands) < std::tuple(!B.IsRegression, B.Found.verdict(),
                                             B.isOnlyFound(), B.Stands);
  });
  for (const KnownFailures::Entry &Entry : Known.entries())
    if (!Used.contains(&Entry))
      Told.UnusedKnown.push_back(Entry);
  fillMatrix(Told);
  return Told;
}

} // namespace iselfuzz
