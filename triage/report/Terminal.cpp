// What the commands print of a report.

#include "support/Escape.h"
#include "triage/report/Report.h"
#include "triage/report/SideBySide.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

static std::string describeEntry(const ReportedFinding &Each) {
  bool IsRemarkable = Each.Stands != Standing::Failing || Each.IsRegression;
  return formatv("  {0}\n      {1} (seen {2}x{3}{4}{5})\n", Each.title().str(),
                 printableLine(Each.Folder), Each.Found.count(),
                 IsRemarkable ? ", " : "", IsRemarkable ? Each.label() : "",
                 Each.Found.Reduced ? "" : ", unreduced");
}

std::string renderOpenFindings(const Report &Told) {
  std::string Text;
  for (Verdict Which : reverse(FindingVerdicts)) {
    bool IsListed = Which <= Verdict::Crash;
    size_t Count = 0, News = 0;
    std::string Entries;
    for (const ReportedFinding &Each : reverse(Told.Findings)) {
      if (Each.Found.verdict() != Which || Each.Stands == Standing::Fixed)
        continue;
      ++Count;
      News += Each.isNews();
      if (IsListed)
        Entries += describeEntry(Each);
    }
    if (Count)
      Text += formatv("{0}, {1} new or back{2}\n{3}", countOf(Count, Which),
                      News, IsListed ? ":" : "", Entries);
  }
  return Text;
}

std::string renderNews(const Report &Told) {
  constexpr size_t MaxListed = 20;
  std::string Text;
  size_t Serious = 0, SelectionFailures = 0;
  for (const ReportedFinding &Each : Told.Findings) {
    if (!Each.isNews())
      continue;
    if (Each.Found.verdict() == Verdict::SelectionFailure && !Each.IsRegression)
      ++SelectionFailures;
    else if (++Serious <= MaxListed)
      Text += formatv("{0,-4} {1}\n     {2}\n", Each.label(),
                      Each.title().str(), printableLine(Each.Found.Name.str()));
  }
  if (Serious > MaxListed)
    Text += formatv("... and {0} more\n", Serious - MaxListed);
  if (SelectionFailures)
    Text += countOf(SelectionFailures, Verdict::SelectionFailure) +
            " new or back\n";
  return Text;
}

static std::string indented(StringRef Lines) {
  std::string Text;
  for (StringRef Line : split(Lines.trim('\n'), '\n'))
    Text += Line.empty() ? "" : "    " + printableText(Line) + '\n';
  return Text;
}

std::string renderRegressions(const Report &Told) {
  constexpr size_t MaxInFull = 3, MaxLines = 20;
  std::string Text;
  size_t Count = 0;
  for (const ReportedFinding &Each : Told.Findings) {
    if (!Each.IsRegression)
      continue;
    Text +=
        formatv("regression: {0}\n  {1} (seen {2}x{3})\n", Each.title().str(),
                printableLine(Each.Folder), Each.Found.count(),
                Each.Found.Reduced ? "" : ", unreduced");
    if (++Count > MaxInFull)
      continue;
    if (std::string Case = Each.caseText();
        StringRef(Case).count('\n') <= MaxLines)
      Text += indented(Case);
    for (const auto &[Label, Value] : Each.facts())
      if (is_contained({"Message", "Input", "Expected", "Actual", "Baseline",
                        "Pass", "Culprit", "Command"},
                       Label))
        Text += formatv("  {0,-9} {1}\n", Label.lower() + ":",
                        printableLine(Value));
  }
  return Text;
}

std::string renderWorseCode(ArrayRef<WorseCase> Worse) {
  constexpr size_t MaxInFull = 3, MaxListed = 10;
  std::string Text;
  for (auto [Index, Each] : enumerate(Worse.take_front(MaxListed))) {
    Text +=
        formatv("worse code: {0} (seen {1}x{2})\n", printableLine(Each.title()),
                Each.Count, Each.IsReduced ? "" : ", unreduced");
    if (Index < MaxInFull)
      Text += indented(Each.Text) + indented(sideBySide(Each));
  }
  if (Worse.size() > MaxListed)
    Text += formatv("... and {0} more kinds of worse code\n",
                    Worse.size() - MaxListed);
  return Text;
}

std::string renderReview(const Report &Told) {
  std::string Text = renderWorseCode(Told.Worse);
  if (!Told.Touched.empty())
    Text += "Functions that the patch touches:\n";
  for (const TouchedFunction &Each : Told.Touched)
    Text +=
        "  " + printableLine(Each.Name + ": " + Each.describeReach()) + '\n';
  return Told.Changes ? Text + Told.Changes->describe() + ".\n" : Text;
}

} // namespace iselfuzz
