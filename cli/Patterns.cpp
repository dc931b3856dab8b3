// iselfuzz patterns

#include "cli/TargetOptions.h"
#include "fuzzers/campaign/Survey.h"
#include "support/Escape.h"
#include "support/Files.h"
#include "target/patterns/Review.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

namespace iselfuzz {

static Expected<ExitStatus> reviewFile();
static Command Patterns("patterns", "Find mistakes in a target's patterns",
                        reviewFile);
static ValueOption<std::string> File(Patterns, cl::Positional, cl::Required,
                                     cl::desc("<the target's top .td file>"));
static ListOption<std::string>
    Includes(Patterns, "I", cl::Prefix, cl::value_desc("folder"),
             cl::desc("Look for included files here too"));
static ListOption<std::string> Macros(Patterns, "D", cl::Prefix,
                                      cl::value_desc("macro"),
                                      cl::desc("Define it for #ifdef"));
static ValueOption<std::string>
    TableGen(Patterns, "tblgen", cl::value_desc("path"),
             cl::init(ISELFUZZ_LLVM_TOOLS "/llvm-tblgen"),
             cl::desc("Use this llvm-tblgen (default: the linked LLVM's)"));
static ValueOption<std::string> Campaign(
    Patterns, "campaign", cl::value_desc("folder"),
    cl::desc("Also list the patterns whose instruction it never selected"));
static ValueOption<unsigned>
    Seconds(Patterns, "time", cl::init(600), cl::value_desc("seconds"),
            cl::desc("CPU time for each run of llvm-tblgen (default: 600)"));
static ValueOption<unsigned>
    Memory(Patterns, "memory", cl::init(4096), cl::value_desc("MiB"),
           cl::desc("Memory for llvm-tblgen (default: 4096)"));
static ValueOption<bool> Json(Patterns, "json", cl::desc("Write JSON Lines"));
static TargetFlags Targets(Patterns);

static Expected<TableGenInput> makeInput() {
  if (Seconds == 0 || Memory == 0)
    return createStringError("--time and --memory must be more than 0");
  if (Error Unreadable = readFile(File).takeError())
    return Unreadable;
  TableGenInput Input{.File = File,
                      .Macros = {Macros.begin(), Macros.end()},
                      .Limits = {static_cast<double>(Seconds), Memory}};
  if (Error Failure = findProgram(TableGen).moveInto(Input.Program))
    return Failure;
  StringRef Own = sys::path::parent_path(File);
  Input.IncludeFolders = {Own.empty() ? "." : Own.str()};
  for (const std::string &Folder : Includes) {
    if (!sys::fs::is_directory(Folder))
      return createStringError("-I " + Folder + ": is no folder");
    Input.IncludeFolders.push_back(Folder);
  }
  // Target.td must be of the program's own version.
  if (SmallString<128> Real; !sys::fs::real_path(Input.Program, Real))
    Input.IncludeFolders.push_back(joinPath(
        sys::path::parent_path(sys::path::parent_path(Real)), "include"));
  for (StringRef Folder : split(ISELFUZZ_LLVM_INCLUDES, ':'))
    Input.IncludeFolders.push_back(Folder.str());
  return Input;
}

/// The target that was asked for, or else the campaign's only one.
static Expected<TargetSpec> campaignTarget(const ReachedSet &Reached) {
  std::vector<std::string> Names = Reached.targets();
  if (Targets.anyGiven())
    return Targets.target();
  if (Names.size() == 1)
    if (auto Only = expectedToOptional(chooseTarget(Names.front())))
      return *Only;
  return createStringError(Campaign + ": name its target as for 'run', with "
                                      "--target or -mtriple");
}

static Expected<StringMap<bool>> readSelected() {
  StringMap<bool> WasSelected;
  if (Campaign.empty() && Targets.anyGiven())
    return createStringError("a target is named only with --campaign");
  if (Campaign.empty())
    return WasSelected;
  Expected<ReachedSet> Reached = ReachedSet::load(Campaign);
  if (!Reached)
    return Reached.takeError();
  if (Reached->targets().empty())
    return createStringError(Campaign +
                             ": has no coverage from this version of LLVM");
  Expected<TargetSpec> Target = campaignTarget(*Reached);
  if (!Target)
    return Target.takeError();
  OpcodeUse Use = opcodeUse(*Reached, *Target);
  if (Use.Selected.empty())
    return createStringError(Campaign + ": has no coverage of " + Target->Name);
  for (StringRef Name : Use.Selected)
    WasSelected[Name] = true;
  for (StringRef Name : Use.NeverSelected)
    WasSelected[Name] = false;
  return WasSelected;
}

static void printJson(const PatternRemark &Remark) {
  json::Object Line{
      {"kind", Remark.kindName()},
      {"places", json::Array(map_range(Remark.Places, printableText))}};
  for (auto [Key, Text] : {std::pair("record", &Remark.Record),
                           {"pattern", &Remark.Pattern},
                           {"node", &Remark.Node},
                           {"reason", &Remark.Reason},
                           {"tablegen", &Remark.TableGenSaid}})
    if (!Text->empty())
      Line[Key] = printableText(*Text);
  outs() << json::Value(std::move(Line)) << '\n';
}

static void printText(const PatternRemark &Remark) {
  auto Detail = [](StringRef Label, StringRef Text) {
    if (!Text.empty())
      outs() << "    " << Label << printableLine(Text) << '\n';
  };
  bool IsBrief = Remark.What == PatternRemark::NeverSelected;
  std::string Title = formatv(
      "{0}: {1}: {2}{3}", Remark.Places.empty() ? File : Remark.Places.front(),
      Remark.kindName(), IsBrief ? Remark.Node + " for " : "",
      Remark.Pattern.empty() ? Remark.Record : Remark.Pattern);
  outs() << printableLine(StringRef(Title).rtrim(": ")) << '\n';
  if (IsBrief)
    return;
  for (size_t Index = 1; Index < Remark.Places.size(); ++Index)
    Detail("instantiated at ", Remark.Places[Index]);
  Detail("the node: ", Remark.Node);
  Detail("", Remark.Reason);
  Detail("TableGen says: ", Remark.TableGenSaid);
}

static Expected<ExitStatus> reviewFile() {
  Expected<TableGenInput> Input = makeInput();
  if (!Input)
    return Input.takeError();
  Expected<StringMap<bool>> WasSelected = readSelected();
  if (!WasSelected)
    return WasSelected.takeError();
  Expected<PatternReview> Review = reviewPatterns(*Input, *WasSelected);
  if (!Review)
    return Review.takeError();
  if (!Review->Obstacle.empty()) {
    printError(createStringError(File + ": " + Review->Obstacle));
    return ExitStatus::NothingJudged;
  }

  for_each(Review->Remarks, Json ? printJson : printText);
  size_t Unused = std::ranges::count(
      Review->Remarks, PatternRemark::NeverSelected, &PatternRemark::What);
  size_t Mistakes = Review->Remarks.size() - Unused;
  if (Json) {
    json::Object Totals{{"patterns", Review->Patterns}, {"mistakes", Mistakes}};
    if (!Campaign.empty())
      Totals["never_selected"] = Unused;
    outs() << json::Value(std::move(Totals)) << '\n';
  } else {
    outs() << "patterns: " << Review->Patterns << ", mistakes: " << Mistakes;
    if (!Campaign.empty())
      outs() << ", never selected: " << Unused;
    outs() << '\n';
  }
  return exitStatus(Mistakes > 0);
}

} // namespace iselfuzz
