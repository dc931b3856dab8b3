// What the commands print of a report.

#include "support/Escape.h"
#include "triage/report/Report.h"

#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

static std::string describeEntry(const ReportedFinding &Each) {
  bool IsRemarkable = Each.Stands != Standing::Failing;
  return formatv("  {0}\n      {1} (seen {2}x{3}{4}{5})\n", Each.title().str(),
                 printableLine(Each.Folder), Each.Found.count(),
                 IsRemarkable ? ", " : "",
                 IsRemarkable ? standingName(Each.Stands) : "",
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
    if (Each.Found.verdict() == Verdict::SelectionFailure)
      ++SelectionFailures;
    else if (++Serious <= MaxListed)
      Text += formatv("{0,-4} {1}\n     {2}\n", standingName(Each.Stands),
                      Each.title().str(), printableLine(Each.Found.Name.str()));
  }
  if (Serious > MaxListed)
    Text += formatv("... and {0} more\n", Serious - MaxListed);
  if (SelectionFailures)
    Text += countOf(SelectionFailures, Verdict::SelectionFailure) +
            " new or back\n";
  return Text;
}

} // namespace iselfuzz
