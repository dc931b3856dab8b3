#include "fuzzers/sweep/SweepReport.h"

#include "support/Escape.h"
#include "triage/report/Report.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

namespace iselfuzz {

/// Each column's cells.
using Row = std::map<StringRef, SmallVector<const Cell *, 3>>;

static MapVector<StringRef, Row> rowsOf(const SweepResult &Result) {
  MapVector<StringRef, Row> Rows;
  for (const Cell &Entry : Result.Cells)
    Rows[Entry.Key.Opcode][Entry.Key.Type].push_back(&Entry);
  return Rows;
}

static bool wasOnlyCompiled(const Cell &Entry) {
  return works(Entry.Status) && Entry.Executed == 0;
}

static char markOf(const Cell &Entry) {
  if (wasOnlyCompiled(Entry))
    return Entry.Status == CellStatus::Legal ? '-' : '~';
  return describe(Entry.Status).Mark;
}

static size_t countOf(const SweepResult &Result, CellStatus Status) {
  return count_if(Result.Cells,
                  [&](const Cell &Entry) { return Entry.Status == Status; });
}

/// "<4 x s16>" as "4x16".
static std::string heading(StringRef Type) {
  if (!Type.consume_front("<"))
    return Type.str();
  auto [Lanes, Element] = Type.drop_back().split(" x ");
  return (Lanes + "x" + Element.ltrim('s')).str();
}

static void printTable(raw_ostream &OS, const SweepResult &Result,
                       bool OfVectors) {
  auto Columns = make_filter_range(Result.Types, [&](StringRef Type) {
    return Type.starts_with("<") == OfVectors;
  });
  auto PrintLine = [&](StringRef Title, auto TextOfColumn) {
    std::string Line = formatv("{0,-30}", Title);
    for (StringRef Type : Columns)
      Line += formatv("{0,-5}", TextOfColumn(Type));
    if (StringRef Used = StringRef(Line).rtrim(); Used != Title)
      OS << Used << '\n';
  };
  PrintLine("", heading);
  for (auto &[Opcode, Cells] : rowsOf(Result))
    PrintLine(Opcode, [&](StringRef Type) {
      std::string Marks;
      for (const Cell *Entry : Cells[Type])
        Marks += markOf(*Entry);
      return Marks;
    });
  OS << '\n';
}

void printSweep(raw_ostream &OS, const SweepResult &Result) {
  for (const Cell &Entry : Result.Cells)
    if (Entry.IsRegression.value_or(false))
      OS << formatv("regression: {0}: {1} ({2})\n    {3}\n", Entry.Key.label(),
                    describe(Entry.Status).Name, Entry.casePath(),
                    Entry.Detail);
  OS << "GlobalISel on " << Result.Target << ", LLVM " << Result.LLVMVersion
     << ". A column is the first operand's type,\nwith a mark for each second "
        "type.\n\n";
  printTable(OS, Result, /*OfVectors=*/false);
  printTable(OS, Result, /*OfVectors=*/true);
  for (const StatusInfo &Info : cellStatuses())
    OS << formatv("{0}   {1,5} {2,-12} {3}\n", Info.Mark,
                  countOf(Result, Info.Status), Info.Name, Info.Meaning);
  OS << formatv("- ~ {0,5} of the legal and legalized were not executed\n",
                count_if(Result.Cells, wasOnlyCompiled));
  for (const Cell &Entry : Result.Cells)
    if (Entry.Status == CellStatus::WrongCode)
      OS << "wrong code: " << Entry.Key.label() << " (" << Entry.casePath()
         << ")\n";
  if (Result.Changes)
    OS << renderWorseCode(Result.Worse) << Result.Changes->describe()
       << ". Regressions: " << Result.countRegressions() << '\n';
}

void printDiff(raw_ostream &OS, const SweepDiff &Diff) {
  std::map<StringRef, size_t> Counts;
  for (const CellChange &Change : Diff.Changes) {
    ++Counts[nameOf(Change.What)];
    OS << formatv("{0,-8}{1}: {2} -> {3}\n", nameOf(Change.What),
                  printableLine(Change.After.Key.label()),
                  describe(Change.Before.Status).Name,
                  describe(Change.After.Status).Name);
    if (!works(Change.After.Status))
      OS.indent(10) << printableLine(Change.After.Detail) << '\n';
  }
  OS << formatv("{0} broke, {1} fixed and {2} changed otherwise, of {3} cells",
                Counts["broke"], Counts["fixed"], Counts["changed"],
                Diff.Shared);
  if (Diff.Unshared > 0)
    OS << "; " << Diff.Unshared << " more are in only one of the sweeps";
  OS << '\n';
}

static constexpr StringLiteral Style = R"(
body { font: 14px system-ui, sans-serif; margin: 24px; color: #1c2128; background: #fff }
h1 { font-size: 20px }
table { border-collapse: separate; border-spacing: 2px }
td, th { padding: 0; text-align: left }
.legend { margin-bottom: 16px }
.legend td { padding-right: 12px }
.legend .count { text-align: right }
.map th { font: 12px ui-monospace, monospace; background: #fff; position: sticky; white-space: nowrap }
.map thead th { top: 0; z-index: 1; vertical-align: bottom; text-align: center }
.map thead span { writing-mode: vertical-rl; rotate: 180deg; padding: 4px 0 }
.map tbody th { left: 0; padding-right: 8px }
.map tbody tr:hover th { background: #e6e9ed }
.map td { background: #f6f7f8 }
.marks { display: flex; gap: 1px; width: 32px }
.marks > * { flex: 1; font: bold 11px/18px ui-monospace, monospace; text-align: center; text-decoration: none; color: #1c2128 }
.marks a:hover, .marks a:focus { outline: 2px solid #1c2128; z-index: 2 }
.legal { background: #58b58a }
.legalized { background: #b5e2cb }
.scaffolding { background: #d3d7dc }
.fails { background: #f7d08a }
.marks .loops { background: #2f6db5; color: #fff }
.marks .crashes { background: #6b3fa0; color: #fff }
.marks .wrong-code { background: #c5221f; color: #fff }
.unrun { background-image: repeating-linear-gradient(45deg, #fff9 0 2px, #0000 2px 5px) }
)";

static void writeLegend(raw_ostream &OS, const SweepResult &Result) {
  auto WriteEntry = [&](StringRef Class, char Mark, size_t Count,
                        StringRef Name, StringRef Meaning) {
    OS << formatv("<tr><td><div class=\"marks\"><span class=\"{0}\">{1}</span>"
                  "</div><td class=\"count\">{2}<td>{3}<td>{4}\n",
                  Class, Mark, Count, Name, Meaning);
  };
  OS << "<table class=\"legend\">\n";
  for (const StatusInfo &Info : cellStatuses())
    WriteEntry(Info.Name, Info.Mark, countOf(Result, Info.Status), Info.Name,
               Info.Meaning);
  WriteEntry("legalized unrun", '~', count_if(Result.Cells, wasOnlyCompiled),
             "not executed", "legal or legalized, but no result was compared");
  OS << "</table>\n";
}

static void writeLink(raw_ostream &OS, const Cell &Entry) {
  StringRef Status = describe(Entry.Status).Name;
  std::string Title = Entry.Key.label() + ": " + Status.str();
  if (!Entry.Detail.empty())
    Title += "\n" + Entry.Detail;
  OS << formatv("<a class=\"{0}{1}\" href=\"{2}\" title=\"{3}\">{4}</a>",
                Status, wasOnlyCompiled(Entry) ? " unrun" : "",
                escapeLinkPath(Entry.casePath()), escapeHTML(Title),
                markOf(Entry));
}

std::string renderHeatMap(const SweepResult &Result) {
  std::string Page;
  raw_string_ostream OS(Page);
  std::string Title = escapeHTML("GlobalISel on " + Result.Target + ", LLVM " +
                                 Result.LLVMVersion);
  OS << "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width\">\n<title>"
     << Title << "</title>\n<style>" << Style << "</style>\n<h1>" << Title
     << "</h1>\n<p>A column is the type of the first operand, with a mark for "
        "each second type. Point at a mark for its types and the compiler's "
        "message. It links to its case.</p>\n";
  writeLegend(OS, Result);

  OS << "<table class=\"map\">\n<thead><tr><th>";
  for (const std::string &Type : Result.Types)
    OS << "<th scope=\"col\"><span>" << escapeHTML(Type) << "</span>";
  OS << "\n<tbody>\n";
  for (auto &[Opcode, Cells] : rowsOf(Result)) {
    OS << "<tr><th scope=\"row\">" << escapeHTML(Opcode);
    for (StringRef Type : Result.Types) {
      OS << "<td><div class=\"marks\">";
      for (const Cell *Entry : Cells[Type])
        writeLink(OS, *Entry);
      OS << "</div>";
    }
    OS << '\n';
  }
  OS << "</table>\n</html>\n";
  return Page;
}

} // namespace iselfuzz
