#include "support/Escape.h"
#include "triage/report/Report.h"

#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

namespace {
struct Suite {
  std::string Cases;
  unsigned Tests = 0, Failures = 0, Errors = 0, Skipped = 0;

  void add(StringRef Class, StringRef Name, StringRef Content) {
    ++Tests;
    Cases += formatv("    <testcase classname=\"{0}\" name=\"{1}\">{2}"
                     "</testcase>\n",
                     escapeXML(Class), escapeXML(Name), Content);
  }

  void skip(StringRef Class, StringRef Name, StringRef Why) {
    ++Skipped;
    add(Class, Name, "<skipped message=\"" + escapeXML(Why) + "\"/>");
  }

  void error(StringRef Class, StringRef Name, StringRef Cause) {
    ++Errors;
    add(Class, Name,
        "<error message=\"" + escapeXML(printableLine(Cause)) + "\">" +
            escapeXML(Cause) + "</error>");
  }

  void fail(StringRef Class, const ReportedFinding &Each) {
    ++Failures;
    std::string Text = "Folder: " + Each.Folder + "\n";
    for (const Fact &Told : Each.facts())
      Text += formatv("{0}: {1}\n", Told.Label, Told.Text);
    Text +=
        formatv("{0} case:\n{1}\n",
                Each.Found.Reduced ? "Reduced" : "Unreduced", Each.caseText());
    add(Class, Each.Found.Id,
        formatv("<failure type=\"{0}\" message=\"{1}: {2}\">{3}</failure>",
                nameOf(Each.Found.verdict()), Each.label(),
                escapeXML(Each.title().str()), escapeXML(Text))
            .str());
  }
};
} // namespace

std::string renderJUnit(const Report &Told) {
  std::map<std::string, Suite> Suites;
  // Some CI servers take a file without tests for a mistake.
  for (const auto &[Target, Row] : Told.Matrix)
    for (const auto &[Which, Cell] : Row)
      if (std::string Name = formatv("{0}.{1}", Target, Which);
          Cell.Programs.Tried)
        Suites[Name].add(Name, "fuzzed",
                         "<system-out>" + Cell.describePrograms() +
                             "</system-out>");
  // A case is named by the finding's id, which outlasts its signature.
  for (const ReportedFinding &Each : Told.Findings) {
    std::string Name = formatv("{0}.{1}", Each.target(), Each.selector());
    if (Each.isNews())
      Suites[Name].fail(Name, Each);
    else if (Each.Stands == Standing::Fixed)
      Suites[Name].add(Name, Each.Found.Id, "");
    else
      Suites[Name].skip(
          Name, Each.Found.Id,
          formatv("{0}: {1}", Each.label(), Each.title().str()).str());
  }
  for (const std::string &Damage : Told.Damage)
    Suites["damaged"].skip("damaged", Damage, "it could not be read");
  for (auto [Index, Cause] : enumerate(Told.Errors))
    Suites["errors"].error("errors", "error " + std::to_string(Index + 1),
                           Cause);

  std::string Text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                     "<testsuites name=\"iselfuzz\">\n";
  for (const auto &[Name, Each] : Suites)
    Text += formatv("  <testsuite name=\"{0}\" tests=\"{1}\" failures=\"{2}\" "
                    "errors=\"{5}\" skipped=\"{3}\">\n{4}  </testsuite>\n",
                    escapeXML(Name), Each.Tests, Each.Failures, Each.Skipped,
                    Each.Cases, Each.Errors);
  return Text + "</testsuites>\n";
}

} // namespace iselfuzz
