#include "support/Escape.h"
#include "triage/report/Report.h"
#include "triage/report/SideBySide.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

/// GitHub drops a summary of more than 1 MiB. The rest is for the headings and
/// the notes of what was left out.
static constexpr size_t MaxBytes = 1000 << 10;
static constexpr size_t MaxCases = 20, MaxRows = 50;

/// Adds as many of \p Blocks as fit, each whole, and tells how many did not.
static void addSection(std::string &Text, StringRef Head,
                       ArrayRef<std::string> Blocks, size_t MaxBlocks) {
  if (Blocks.empty())
    return;
  Text += "\n" + Head.str();
  size_t Added = 0;
  for (const std::string &Block : Blocks)
    if (Added < MaxBlocks && Text.size() + Block.size() <= MaxBytes) {
      Text += Block;
      ++Added;
    }
  if (Added < Blocks.size())
    Text +=
        formatv("\n{0} more are in the HTML report.\n", Blocks.size() - Added);
}

static std::string describeCase(const ReportedFinding &Each) {
  std::string Facts;
  for (const Fact &Told : Each.facts()) {
    std::string Label = Told.Label.str() + ":";
    for (StringRef Line : split(Told.Text, '\n'))
      Facts += formatv("{0,-12} {1}\n", std::exchange(Label, ""), Line);
  }
  bool IsIR = Each.Found.best().Case.Kind == CaseKind::IR;
  return formatv(
      "\n{0} ({1}{2})\n\n<details><summary>Case and command</summary>"
      "\n\n{3}\n\n{4}\n{5}\n</details>\n",
      "#### " + Each.title().markdown(), Each.label(),
      Each.Found.Reduced ? "" : ", unreduced",
      markdownCode("findings/" + Each.Found.Id),
      markdownBlock(Each.caseText(), IsIR ? "llvm" : "yaml"),
      markdownBlock(Facts));
}

static std::string describeRow(const ReportedFinding &Each) {
  return formatv("| {0} | {1} | {2} |\n", markdownText(Each.title().str()),
                 Each.Found.count(), markdownCodeCell(Each.Found.Id));
}

static std::string describeWorse(const WorseCase &Worse) {
  return formatv("\n#### {0} (seen {1}x)\n\n{2}\n<details><summary>Case and "
                 "command</summary>\n\n{3}\n{4}\n</details>\n",
                 markdownText(Worse.title()), Worse.Count,
                 markdownBlock(sideBySide(Worse)), markdownBlock(Worse.Text),
                 markdownBlock(shellCommand(Worse.Command), "sh"));
}

static std::string describeTouched(const TouchedFunction &Touched) {
  return formatv("| {0} | {1} |\n", markdownCodeCell(Touched.Name),
                 markdownText(Touched.describeReach()));
}

static std::string matrixHead(const Report &Told) {
  std::string Names = "| Target |", Rule = "|---|";
  for (Selector Which : Told.Selectors) {
    Names += " " + nameOf(Which).str() + " |";
    Rule += "---|";
  }
  return "### Targets\n\n" + Names + "\n" + Rule + "\n";
}

static std::vector<std::string> matrixRows(const Report &Told) {
  std::vector<std::string> Rows;
  for (const auto &[Target, BySelector] : Told.Matrix) {
    std::string Row = "| " + markdownCodeCell(Target);
    for (const auto &[Which, Cell] : BySelector) {
      Row += " | ";
      for (auto [Kind, Count] : Cell.Findings)
        Row += countOf(Count, Kind) + "<br>";
      Row += "_" + Cell.describePrograms() + "_";
    }
    Rows.push_back(Row + " |\n");
  }
  return Rows;
}

std::string renderMarkdown(const Report &Told) {
  std::vector<std::string> Errors, Regressions, Cases, OtherNews, OnlyFound,
      Fixed, Failing, Gaps, Notes;
  for (const ReportedFinding &Each : Told.Findings) {
    if (Each.IsRegression)
      Regressions.push_back(describeCase(Each));
    else if (Each.Found.verdict() == Verdict::SelectionFailure) {
      if (Each.Stands <= Standing::Failing || Each.JustFixed)
        Gaps.push_back("| " + Each.label().str() + " " + describeRow(Each));
    } else if (Each.isNews() && Cases.size() < MaxCases)
      Cases.push_back(describeCase(Each));
    else if (Each.isNews())
      OtherNews.push_back(describeRow(Each));
    else if (Each.isOnlyFound())
      OnlyFound.push_back(describeRow(Each));
    else if (Each.JustFixed)
      Fixed.push_back(describeRow(Each));
    else if (Each.Stands == Standing::Failing)
      Failing.push_back(describeRow(Each));
  }
  for (StringRef Cause : Told.Errors)
    Errors.push_back("- " + markdownCode(Cause.take_front(3000)) + "\n");
  for (const std::string &Damage : Told.Damage)
    Notes.push_back("- Skipped: " + markdownCode(Damage) + "\n");
  for (const KnownFailures::Entry &Unused : Told.UnusedKnown)
    Notes.push_back(
        "- Known, but not failing: " + markdownCode(Unused.Pattern) + "\n");

  std::string Text = formatv(
      "## iselfuzz: {0}\n\n{1}. {2}.\n", Told.headline(), Told.describeRest(),
      markdownText(StringRef(Told.describeRuns()).take_front(400)));
  if (Told.Changes)
    Text += "\n**" + Told.Changes->describe() + ".**\n";
  auto Table = [](StringRef Title) {
    return "### " + Title.str() +
           "\n\n| Finding | Seen | Folder |\n|---|--:|---|\n";
  };
  addSection(Text, "### Errors\n\n", Errors, MaxRows);
  addSection(Text, "### Regressions\n", Regressions, MaxCases);
  addSection(Text, "### New or back\n", Cases, MaxCases);
  addSection(Text, Table(Cases.empty() ? "New or back" : "Also new or back"),
             OtherNews, MaxRows);
  addSection(Text,
             "### Functions that the patch touches\n\n| Function | Reached |\n"
             "|---|---|\n",
             map_to_vector(Told.Touched, describeTouched), MaxRows);
  addSection(Text, "### Worse code\n", map_to_vector(Told.Worse, describeWorse),
             MaxCases / 2);
  addSection(Text, Table("Newly found, but in the baseline too"), OnlyFound,
             MaxRows);
  addSection(Text, Table("Fixed"), Fixed, MaxRows);
  addSection(Text, Table("Still failing"), Failing, MaxRows);
  addSection(Text,
             "### Selection failures\n\n| Status | Finding | Seen | Folder |\n"
             "|---|---|--:|---|\n",
             Gaps, MaxRows);
  addSection(Text, matrixHead(Told), matrixRows(Told), MaxRows);
  addSection(Text, "### Notes\n\n", Notes, MaxRows);
  return Text;
}

} // namespace iselfuzz
