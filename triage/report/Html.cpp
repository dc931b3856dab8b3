// The page is whole without its script, which only filters. No text from the
// folder ever goes into the script.

#include "support/Escape.h"
#include "support/Files.h"
#include "triage/report/Report.h"
#include "triage/report/SideBySide.h"
#include "triage/store/Generated.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <filesystem>

namespace iselfuzz {

#pragma clang diagnostic ignored "-Wc23-extensions"
static constexpr char Style[] = {
#embed "page.css"
    , 0};
static constexpr char Script[] = {
#embed "page.js"
    , 0};

/// Relative, so that the links still work once the folder has been moved.
static std::string linkTo(const std::string &Path, StringRef PagePath) {
  namespace fs = std::filesystem;
  std::error_code Ignored;
  fs::path Base = fs::absolute(PagePath.str(), Ignored).parent_path();
  return escapeLinkPath(
      fs::proximate(fs::absolute(Path, Ignored), Base, Ignored).native());
}

static std::string knownLink(const ReportedFinding &Each) {
  if (!Each.Known || Each.Known->Link.empty())
    return {};
  return formatv(" <a href='{0}' rel=noreferrer>known issue</a>",
                 escapeHTML(Each.Known->Link));
}

static std::string renderFiles(const ReportedFinding &Each,
                               StringRef PagePath) {
  std::string Address = linkTo(Each.Folder, PagePath);
  std::string Text =
      formatv("<a href='{0}/'>{1}/</a>", Address, escapeHTML(Each.Found.Id));
  if (auto Paths = expectedToOptional(listFolder(Each.Folder)))
    for (const std::string &Path : *Paths)
      if (StringRef Name = sys::path::filename(Path); !Name.ends_with(".tmp"))
        Text += formatv(" <a href='{0}/{1}'>{2}</a>", Address,
                        escapeLinkPath(Name), escapeHTML(Name));
  return Text + knownLink(Each);
}

/// What the script filters by.
static std::string attributesOf(const ReportedFinding &Each) {
  return formatv("class=finding id='{0}' data-verdict={1} data-target='{2}' "
                 "data-selector={3} data-status={4}{5}",
                 escapeHTML(Each.Found.Id), nameOf(Each.Found.verdict()),
                 escapeHTML(Each.target()), Each.selector(),
                 standingName(Each.Stands), Each.isNews() ? " data-news" : "");
}

static std::string statusTag(const ReportedFinding &Each) {
  return formatv("<span class='tag {0}'>{0}</span>", Each.label());
}

static StringRef unreducedTag(const ReportedFinding &Each) {
  return Each.Found.Reduced ? ""
                            : "<span class='tag unreduced'>unreduced</span>";
}

static std::string renderFinding(const ReportedFinding &Each,
                                 StringRef PagePath) {
  const Finding &Found = Each.Found;
  std::string Text = formatv(
      "<details {0}><summary>{1}<span class=title>{2}</span>{3}"
      "<span class=size>{4} instr.</span><span class=seen>{5}&times;</span>"
      "</summary>\n<pre>{6}</pre><dl>",
      attributesOf(Each), statusTag(Each), escapeHTML(Each.title().str()),
      unreducedTag(Each), countInstructions(Found.best().Case), Found.count(),
      escapeHTML(Each.caseText()));
  for (const Fact &Told : Each.facts())
    Text += formatv("<dt>{0}<dd>{1}", Told.Label, escapeHTML(Told.Text));
  return Text + "<dt>Files<dd class=files>" + renderFiles(Each, PagePath) +
         "</dl></details>\n";
}

/// Selection failures come by the thousand, so each is only a row of a table.
static std::string renderRow(const ReportedFinding &Each, StringRef PagePath) {
  return formatv("<tr {0}><td>{1}<td><a href='{2}/'>{3}</a> {4}"
                 "<small>{5}</small><td><a href='{2}/{6}'>case</a>{7}"
                 "<td class=seen>{8}&times;\n",
                 attributesOf(Each), statusTag(Each),
                 linkTo(Each.Folder, PagePath), escapeHTML(Each.title().str()),
                 unreducedTag(Each), escapeHTML(Each.Found.Name.str()),
                 Each.Found.bestFile(), knownLink(Each), Each.Found.count());
}

static std::string renderGroup(StringRef Class, StringRef Title, size_t Count,
                               StringRef Members, bool IsOpen = true) {
  if (!Count)
    return {};
  return formatv("<details class='group {0}'{1}><summary>{2} <span "
                 "class=count>{3}</span></summary>\n{4}</details>\n",
                 Class, IsOpen ? " open" : "", Title, Count, Members);
}

/// A group for the regressions, and one for each verdict.
static std::string renderFindings(const Report &Told, StringRef PagePath) {
  static constexpr StringLiteral Titles[] = {"Miscompiles", "Crashes", "Hangs",
                                             "Verifier errors",
                                             "Selection failures"};
  std::string Regressions;
  for (const ReportedFinding &Each : Told.Findings)
    Regressions += Each.IsRegression ? renderFinding(Each, PagePath) : "";
  std::string Text = renderGroup("miscompile", "Regressions",
                                 Told.countRegressions(), Regressions);
  for (Verdict Which : FindingVerdicts) {
    bool IsTable = Which == Verdict::SelectionFailure;
    std::string Members;
    size_t Count = 0;
    for (const ReportedFinding &Each : Told.Findings)
      if (Each.Found.verdict() == Which && !Each.IsRegression) {
        Members += (IsTable ? renderRow : renderFinding)(Each, PagePath);
        ++Count;
      }
    Text += renderGroup(nameOf(Which), Titles[static_cast<int>(Which)], Count,
                        IsTable ? "<table>\n" + Members + "</table>" : Members,
                        /*IsOpen=*/!IsTable);
  }
  return Text;
}

/// The filters leave these alone, since they hold no findings.
static std::string renderReviewGroups(const Report &Told) {
  std::string Touched, Worse;
  for (const TouchedFunction &Each : Told.Touched)
    Touched += formatv("<tr><td><code>{0}</code><td>{1}\n",
                       escapeHTML(Each.Name), escapeHTML(Each.describeReach()));
  for (const WorseCase &Each : Told.Worse)
    Worse += formatv(
        "<details class=entry><summary><span class=title>{0}</span><span "
        "class=seen>{1}&times;</span></summary>\n<pre>{2}</pre><pre>{3}</pre>"
        "<pre>{4}</pre></details>\n",
        escapeHTML(Each.title()), Each.Count, escapeHTML(sideBySide(Each)),
        escapeHTML(Each.Text), escapeHTML(shellCommand(Each.Command)));
  return renderGroup("review touched", "Functions that the patch touches",
                     Told.Touched.size(), "<table>\n" + Touched + "</table>") +
         renderGroup("review", "Worse code", Told.Worse.size(), Worse);
}

static std::string renderUnfired(const Report &Told) {
  std::string Text;
  for (const UnfiredPatterns &Left : Told.Unfired) {
    std::string Members;
    uint64_t Count = Left.Total - std::min(Left.Fired, Left.Total), Listed = 0;
    for (const UnfiredPatterns::Group &Each : Left.Groups) {
      Members += formatv(
          "<details class=entry><summary><span class=title>{0}</span><span "
          "class=seen>{1}</span></summary>\n<pre>{2}</pre></details>\n",
          escapeHTML(Each.Root), Each.Count,
          escapeHTML(join(Each.Examples, "\n")));
      Listed += Each.Count;
    }
    if (Listed < Count)
      Members += formatv("<p class=note>{0} more are in smaller groups.\n",
                         Count - Listed);
    Text += renderGroup("review",
                        formatv("{0} that never fired, of {1} on {2}",
                                escapeHTML(Left.Title), Left.Total,
                                escapeHTML(Left.Target))
                            .str(),
                        Count, Members, /*IsOpen=*/false);
  }
  return Text;
}

static std::string renderTiles(const Report &Told) {
  std::string Text;
  for (Verdict Which : FindingVerdicts) {
    size_t Open = 0, News = 0;
    for (const ReportedFinding &Each : Told.Findings)
      if (Each.Found.verdict() == Which) {
        Open += Each.Stands != Standing::Fixed;
        News += Each.isNews();
      }
    std::string Words = countOf(Open, Which);
    Text += formatv("<button class='tile {0}' data-verdict={0}><b>{1}</b> {2} "
                    "<small{3}>{4} new or back</small></button>",
                    nameOf(Which), Open, StringRef(Words).split(' ').second,
                    News ? " class=news" : "", News);
  }
  return Text;
}

static std::string renderFilters(const Report &Told) {
  auto Select = [](StringRef Name, const auto &Values, StringRef More = "") {
    std::string Text = formatv(
        "<label>{0} <select name={0}><option value=''>all{1}", Name, More);
    for (StringRef Value : Values)
      Text += formatv("<option value='{0}'>{0}", escapeHTML(Value));
    return Text + "</select></label>";
  };
  return Select("status",
                map_range(std::array{Standing::Failing, Standing::Known,
                                     Standing::Fixed},
                          standingName),
                "<option value=news>new or back") +
         Select("verdict", map_range(FindingVerdicts, nameOf<Verdict>)) +
         Select("target", make_first_range(Told.Matrix)) +
         Select("selector", map_range(Told.Selectors, nameOf<Selector>)) +
         "<input name=text type=search placeholder='opcode, type, message' "
         "aria-label=search><output></output>"
         "<button type=button name=all>Show all</button>";
}

static std::string renderMatrix(const Report &Told) {
  std::string Text = "<table id=matrix><tr><th>";
  for (Selector Which : Told.Selectors)
    Text += "<th>" + selectorTitle(Which).str();
  for (const auto &[Target, Row] : Told.Matrix) {
    Text += "\n<tr><th>" + escapeHTML(Target);
    for (const auto &[Which, Cell] : Row) {
      Text += formatv("<td><button data-target='{0}' data-selector={1}>",
                      escapeHTML(Target), Which);
      for (auto [Kind, Count] : Cell.Findings)
        Text += formatv("<span class='key {0}' title='{1}'>{2}</span> ",
                        nameOf(Kind), countOf(Count, Kind), Count);
      Text += "<small>" + Cell.describePrograms("<br>") + "</small></button>";
    }
  }
  return Text + "</table>\n";
}

static std::string renderAlerts(const Report &Told) {
  std::string Text;
  for (const std::string &Cause : Told.Errors)
    Text +=
        "<p class='note error'>Error: <code>" + escapeHTML(Cause) + "</code>\n";
  if (Told.Changes)
    Text += formatv("<p class='note{0}'>{1}.\n",
                    Told.Changes->Changed ? "" : " error",
                    Told.Changes->describe());
  return Text;
}

static std::string renderNotes(const Report &Told) {
  std::string Text;
  for (const std::string &Damage : Told.Damage)
    Text += "<p class=note>Skipped: <code>" + escapeHTML(Damage) + "</code>\n";
  for (const KnownFailures::Entry &Unused : Told.UnusedKnown)
    Text += formatv("<p class=note>Known, but not failing: <code>{0}</code> "
                    "(line {1})\n",
                    escapeHTML(Unused.Pattern), Unused.Line);
  return Text;
}

std::string renderHTML(const Report &Told, StringRef PagePath) {
  return formatv(R"(<!DOCTYPE html>
<html lang=en><meta charset=utf-8>
<meta name=viewport content="width=device-width, initial-scale=1">
<title>iselfuzz: {0}</title>
<style>{1}</style>
<header><p class=brand>iselfuzz</p><h1>{0}</h1><p>{2}. {3}.</p>
<div id=tiles>{4}</div></header>
<main>{11}<form id=filters hidden>{5}</form>
{6}{7}</main>
<aside>{8}{9}</aside>
<script>{10}</script>
)",
                 Told.headline(), StringRef(Style), Told.describeRest(),
                 escapeHTML(Told.describeRuns()), renderTiles(Told),
                 renderFilters(Told),
                 renderFindings(Told, PagePath) + renderReviewGroups(Told) +
                     renderUnfired(Told),
                 renderNotes(Told), renderMatrix(Told), renderPlots(Told),
                 StringRef(Script), renderAlerts(Told));
}

Expected<std::string> savePage(const Report &Told,
                               const CampaignFolder &Folder) {
  std::string Path = joinPath(Folder.Path, PageFile);
  if (Error Failure = writeGenerated(Folder.Path,
                                     {{PageFile.str(), renderHTML(Told, Path)}},
                                     IfEdited::MovesAside))
    return Failure;
  return Path;
}

} // namespace iselfuzz
