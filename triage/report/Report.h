// What every form of a campaign's report says. See docs/reference/reports.md.

#pragma once

#include "triage/store/CampaignFolder.h"
#include "triage/store/KnownFailures.h"
#include "triage/store/UnfiredPatterns.h"
#include "triage/title/Title.h"

namespace iselfuzz {

/// The page's name in a campaign's folder.
inline constexpr StringLiteral PageFile = "report.html";

/// Where a finding stands for the reader, most pressing first.
enum class Standing { New, Back, Failing, Known, Fixed };

/// "new", "back", "failing", "known" or "fixed".
StringRef standingName(Standing Which);

/// Such as "1 crash" or "2 crashes".
std::string countOf(size_t Count, Verdict Which);

/// One thing to tell of a finding. Any bytes may be in the text.
struct Fact {
  StringRef Label;
  std::string Text;
};

struct ReportedFinding {
  Finding Found;
  std::string Folder;
  Standing Stands = Standing::Failing;
  /// Whether it was marked fixed within the report's period.
  bool JustFixed = false;
  std::optional<KnownFailures::Entry> Known;

  /// Whether a baseline has shown it to be a regression within the period, and
  /// it is not known.
  bool IsRegression = false;

  /// Whether it is new or back, but a baseline fails on it too.
  bool isOnlyFound() const {
    return Stands <= Standing::Back && Found.best().Before &&
           Found.best().Before->Time >= Found.StatusTime &&
           !Found.isRegression();
  }
  bool isNews() const {
    return IsRegression || (Stands <= Standing::Back && !isOnlyFound());
  }
  /// "regression", "newly found", or else the name of its standing.
  StringRef label() const;
  StringRef target() const { return Found.best().Target.Name; }
  StringRef selector() const { return nameOf(Found.best().Which); }
  Title title() const { return titleOf(Found.best()); }
  /// These two cut what is too long to read: the folder has it whole.
  std::string caseText() const;
  std::vector<Fact> facts() const;
};

/// One target under one selector.
struct MatrixCell {
  /// Of the findings that are not fixed.
  std::map<Verdict, size_t> Findings;
  /// Over all runs.
  Tally Programs;

  /// Such as "1200 programs, 97% compiled, 72% executed".
  std::string describePrograms(StringRef Separator = ", ") const;
};

struct Report {
  /// Where its period starts, in seconds since 1970.
  int64_t Since = 0;
  /// Regressions first, then by verdict, then by standing, then as rankFindings
  /// has them.
  std::vector<ReportedFinding> Findings;
  /// Oldest first.
  std::vector<RunRecord> Runs;
  /// By target, then by selector. Each row has both selectors.
  std::map<std::string, std::map<std::string, MatrixCell>> Matrix;
  /// The matrix's columns.
  std::vector<Selector> Selectors;
  /// Why not all was checked in the period. Any bytes may be in them.
  std::vector<std::string> Errors;
  /// Over the period's runs that had a baseline, if any did.
  std::optional<ChangeTally> Changes;
  /// Those of the period's runs, the commonest first.
  std::vector<WorseCase> Worse;
  std::vector<TouchedFunction> Touched;
  std::vector<UnfiredPatterns> Unfired;
  /// What was skipped, and why.
  std::vector<std::string> Damage;
  /// The known failures that match nothing that still fails.
  std::vector<KnownFailures::Entry> UnusedKnown;

  size_t count(Standing Which) const;
  size_t countRegressions() const;
  size_t countOnlyFound() const;
  bool hasNews() const {
    return any_of(Findings, std::mem_fn(&ReportedFinding::isNews));
  }
  /// Such as "3 new and 1 back since 2026-03-01 02:00 UTC". With
  /// errors it says so, and never "Nothing new".
  std::string headline() const;
  /// One line on the other findings, and one on the runs.
  std::string describeRest() const;
  std::string describeRuns() const;
};

/// Without \p Since, the period starts when the latest run did.
Report makeReport(const CampaignFolder &Folder, const KnownFailures &Known,
                  std::optional<int64_t> Since);

/// Those of \p Runs that went on at or after \p Since, the latest first.
/// Without it, the latest run and the other shards of that one.
std::vector<const RunRecord *> runsInPeriod(ArrayRef<RunRecord> Runs,
                                            std::optional<int64_t> Since);

/// What went wrong in those runs.
std::vector<std::string> errorsOfRuns(ArrayRef<RunRecord> Runs,
                                      std::optional<int64_t> Since);

/// Such as "40 s", "12 min" or "1.5 h".
std::string formatDuration(double Seconds);

/// One page that needs no other file. Its links are for a page at \p PagePath.
std::string renderHTML(const Report &Told, StringRef PagePath);
/// Writes that page into the campaign's folder, and returns its path.
Expected<std::string> savePage(const Report &Told,
                               const CampaignFolder &Folder);
/// For that page, a <figure> for each plot. Empty if no time was spent.
std::string renderPlots(const Report &Told);
/// Only what is news counts as a failure.
std::string renderJUnit(const Report &Told);
/// Small enough for a step summary on GitHub, whatever it takes.
std::string renderMarkdown(const Report &Told);
/// For a terminal, worst last: the crashes and miscompiles that are not fixed
/// by their titles, after a count of each other verdict.
std::string renderOpenFindings(const Report &Told);
/// For a terminal, worst first: the regressions, and what is new or back.
std::string renderNews(const Report &Told);

/// For a terminal: the regressions with their cases.
std::string renderRegressions(const Report &Told);

/// For a terminal: the first few of \p Worse side by side, and the rest
/// counted.
std::string renderWorseCode(ArrayRef<WorseCase> Worse);

/// For a terminal: worse code, and how far a patch was tested.
std::string renderReview(const Report &Told);

} // namespace iselfuzz
