// iselfuzz reduce

#include "triage/reduce/Reduce.h"
#include "cli/CheckOptions.h"
#include "cli/LlcArguments.h"
#include "support/Escape.h"
#include "support/Files.h"
#include "support/Interrupt.h"
#include "triage/reduce/NewFinding.h"
#include "triage/reduce/StoredFinding.h"
#include "triage/report/Report.h"
#include "triage/signature/Cause.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace iselfuzz {

static Expected<ExitStatus> reduceAndTell();
static Command Reduce("reduce", "Make a failing file or a finding small",
                      reduceAndTell);
static ValueOption<std::string>
    Path(Reduce, cl::Positional, cl::Required,
         cl::desc("<.ll, .bc, .mir, C or C++ file, or a finding's folder>"));
static ValueOption<std::string>
    Out(Reduce, "o", cl::value_desc("file"),
        cl::desc("Where the result goes (default: NAME.reduced.ll or .mir)"));
static ValueOption<std::string>
    CampaignPath(Reduce, "out", cl::value_desc("folder"),
                 cl::desc("Store it with its evidence, as a campaign does"));
static ValueOption<double> Seconds(Reduce, "time", cl::value_desc("seconds"),
                                   cl::desc("Stop then, with the best so far"));
static ValueOption<std::string>
    LlvmReduce(Reduce, "llvm-reduce", cl::value_desc("path"),
               cl::desc("Use this llvm-reduce, not the linked LLVM's"));
static ValueOption<bool>
    NoLlvmReduce(Reduce, "no-llvm-reduce",
                 cl::desc("Run only iselfuzz's own passes"));
static ValueOption<bool> Json(Reduce, "json", cl::desc("Write JSON Lines"));
static CheckFlags Flags(Reduce);

static Expected<ReduceOptions> readOptions() {
  constexpr double MaxSeconds = 1e8;
  ReduceOptions Options{.UseLlvmReduce = !NoLlvmReduce};
  if (Seconds.getNumOccurrences()) {
    if (!(Seconds > 0 && Seconds <= MaxSeconds))
      return createStringError("--time must be a positive number of seconds");
    Options.Deadline = secondsFromNow(Seconds);
  }
  if (Out.getNumOccurrences() && Out.empty())
    return createStringError("-o has an empty path");
  if (CampaignPath.getNumOccurrences() && CampaignPath.empty())
    return createStringError("--out has an empty path");
  if (Out == "-" && Json)
    return createStringError("--json and '-o -' both want standard output");
  if (NoLlvmReduce)
    return Options;
  if (Error Failure = (LlvmReduce.getNumOccurrences() ? findProgram(LlvmReduce)
                                                      : findLlvmReduce())
                          .moveInto(Options.LlvmReduce))
    return createStringError(toString(std::move(Failure)) +
                             "; name one with --llvm-reduce, or do without it "
                             "by --no-llvm-reduce");
  return Options;
}

static Expected<CheckedCase> worstFailure(Judge &TheJudge) {
  // Of MIR and its lifted twin, the user would rather have MIR back. A main
  // holds all that it calls.
  auto Rank = [](const FailingCase &Checked) {
    return std::tuple(Checked.Seen.verdict(),
                      Checked.Case.Kind != CaseKind::MIR,
                      Checked.Function == "main");
  };
  std::optional<CheckedCase> Worst;
  std::string Undefined;
  if (Error Failure = Flags.validate(TheJudge))
    return Failure;
  if (Error Failure = Flags.checkFile(Path, TheJudge, [&](CheckedCase Checked) {
        if (!Checked.Program.UndefinedBehavior.empty())
          Undefined = Checked.Seen.reason();
        if (!Worst || Rank(Checked) < Rank(*Worst))
          Worst = std::move(Checked);
      }))
    return Failure;
  if (Worst && isFinding(Worst->Seen.verdict()))
    return std::move(*Worst);
  if (!Undefined.empty())
    return createStringError(Path + ": nothing to reduce: " + Undefined);
  if (Worst && Worst->Seen.verdict() == Verdict::Inconclusive)
    return createStringError(
        Path +
        ": nothing to reduce: it is inconclusive: " + Worst->Seen.reason());
  return createStringError(Path + ": nothing to reduce: it does not fail with "
                                  "this target, selector and level");
}

/// A finding says itself how it fails.
static Error refuseCheckFlags() {
  const cl::Option *Allowed[] = {&Out, &Seconds, &LlvmReduce, &NoLlvmReduce,
                                 &Json};
  for (const auto &[Name, Option] : Reduce.OptionsMap)
    if (Option->getNumOccurrences() && Name != "llc" &&
        !is_contained(Allowed, Option))
      return createStringError(
          Path + ": " +
          (Name == LlcOptionFlag ? "an option of llc" : "-" + Name.str()) +
          " is for files; a finding has its own");
  return Error::success();
}

static Error refuseOverwriting(StringRef Output, ArrayRef<std::string> Given) {
  for (const std::string &Original : Given)
    if (sys::fs::equivalent(Output, Original))
      return createStringError(Output + ": would overwrite " + Original +
                               "; name another file with -o");
  return Error::success();
}

/// Whether \p File is a pipe or a device: it cannot be replaced by a better
/// one.
static bool isStream(StringRef File) {
  sys::fs::file_status Status;
  return File == "-" || File.starts_with("/dev/std") ||
         (!sys::fs::status(File, Status) && sys::fs::is_other(Status));
}

/// \p Folder is that of the finding, if --out asked for one.
static void tell(const CheckedCase &Given, const Reduction &Done,
                 StringRef File, const Toolchain &Tools,
                 StringRef Folder = "") {
  const FailingCase &Best = Done.Best;
  std::vector<std::string> Llc = Best.llcCommand(File);
  if (!Tools.isLinked())
    Llc[0] = Tools.Llc;
  if (bool IsMIR = Best.Case.Kind == CaseKind::MIR;
      IsMIR != File.ends_with(".mir"))
    Llc.insert(Llc.begin() + 1, IsMIR ? "-x=mir" : "-x=ir");
  unsigned Before = countInstructions(Given.Case);
  unsigned After = countInstructions(Best.Case);

  if (Json) {
    json::Object Line = describeChecked(Path, Best, Given.RunLine);
    Line["selector"] = nameOf(Best.Which);
    Line["title"] = titleOf(Best).str();
    if (!Folder.empty())
      Line["path"] = json::fixUTF8(Folder);
    Line["output"] = json::fixUTF8(File);
    Line["command"] = json::Array(map_range(Llc, json::fixUTF8));
    Line["instructions_before"] = Before;
    Line["instructions"] = After;
    Line["complete"] = Done.Complete;
    outs() << json::Value(std::move(Line)) << '\n';
    return;
  }
  raw_ostream &OS = isStream(Out) ? errs() : outs();
  auto Row = [&](StringRef Label, StringRef Text) {
    if (!Text.empty())
      OS << formatv("  {0,-10} {1}\n", Label, printableLine(Text));
  };
  OS << formatv("{0}: from {1} instructions to {2}{3}\n", printableLine(File),
                Before, After, Done.Complete ? "" : ", and stopped early");
  if (Given.RunLine)
    Row("RUN line:", std::to_string(Given.RunLine));
  Row("title:", titleOf(Best).str());
  Row("signature:", signatureOf(Best).str());
  Row("reason:", Best.Seen.reason());
  Row("command:", shellCommand(Llc));
  if (const Miscompile *Difference = Best.Seen.miscompile()) {
    Row("input:", Difference->Input);
    Row("expected:", Difference->Expected);
    Row("actual:", Difference->Actual);
    Row("garbage:", Difference->Garbage);
    Row("note:", Difference->caveat());
  }
  Row("evidence:", Folder);
}

/// Keeps the best case in \p Output and in \p Stored, where those are given.
static Expected<Reduction> reduceInto(const FailingCase &Given,
                                      StringRef Output, StoredFinding *Stored,
                                      Judge &TheJudge, ReduceOptions Options) {
  bool ToFile = !Output.empty() && !isStream(Output);
  auto Write = [&](const FailingCase &Best) {
    return ToFile ? writeFile(Output, Best.fileText()) : Error::success();
  };
  // The last write is the one whose failure is told.
  auto Keep = [&](const FailingCase &Best) {
    consumeError(Write(Best));
    if (Stored)
      consumeError(Stored->keep(Best));
  };
  Options.OnProgress = Keep;
  catchInterrupts();
  if (Error Failure = Write(Given))
    return Failure;
  Expected<Reduction> Done = reduce(Given, TheJudge, Options);
  if (!Done)
    return createFileError(Path, Done.takeError());
  if (!Done->Trouble.empty())
    printWarning(Done->Trouble);

  if (Stored) {
    Expected<std::string> Twin = Stored->settle(*Done, TheJudge);
    if (!Twin)
      return Twin.takeError();
    if (!Twin->empty())
      printWarning("the reduced case has the signature of " + *Twin);
  }
  if (Error Failure = isStream(Output)
                          ? writeInPlace(Output, Done->Best.fileText())
                          : Write(Done->Best))
    return Failure;
  return Done;
}

static Error overwritesCampaign() {
  return createStringError(Out + ": would overwrite what the campaign stores; "
                                 "name another file with -o");
}

static Error reduceFinding(Judge &TheJudge, const ReduceOptions &Options) {
  Expected<StoredFinding> Stored = StoredFinding::open(Path);
  if (!Stored)
    return Stored.takeError();
  if (Error Failure = refuseCheckFlags())
    return Failure;
  auto Held = listFolder(Path);
  if (!Held)
    return Held.takeError();
  if (Error Failure = refuseOverwriting(Out, *Held))
    return Failure;
  if (sys::fs::exists(Out) && isStoredIn(joinPath(Path, "../.."), Out))
    return overwritesCampaign();
  const CheckedCase Given{Stored->best()};
  auto Done = reduceInto(Given, Out, &*Stored, TheJudge, Options);
  if (!Done)
    return Done.takeError();
  tell(Given, *Done, Out.empty() ? Stored->bestPath() : Out.getValue(),
       TheJudge.Compile.Tools);
  return Error::success();
}

/// Opens the folder of --out, and makes it if need be.
static Expected<std::unique_ptr<CampaignFolder>> openCampaign() {
  if (isFindingFolder(CampaignPath))
    return createStringError(CampaignPath + ": is a finding's folder; give "
                                            "--out a campaign's, or a new one");
  if (sys::fs::exists(CampaignPath) && !sys::fs::is_directory(CampaignPath))
    return createStringError(CampaignPath + ": is a file; --out takes a "
                                            "folder, and -o a file");
  auto Folder =
      CampaignFolder::open(CampaignPath, CampaignFolder::Access::Create);
  if (Folder && !Out.empty() && !isStream(Out) && isStoredIn(CampaignPath, Out))
    return overwritesCampaign();
  return Folder;
}

/// The reduced case goes to \p Output if -o names it, or if the folder has no
/// place for the case.
static Error reduceIntoCampaign(const CheckedCase &Given, StringRef Output,
                                Judge &TheJudge, const ReduceOptions &Options) {
  auto Folder = openCampaign();
  if (!Folder)
    return Folder.takeError();
  auto Done = reduceInto(Given, Out, nullptr, TheJudge, Options);
  if (!Done)
    return Done.takeError();
  Expected<Finding> Stored =
      addFinding(**Folder, Given, *Done, TheJudge, printSkipped);
  if (!Stored)
    return Stored.takeError();
  if (Error Failure = savePage(makeReport(**Folder, {}, std::nullopt), **Folder)
                          .takeError())
    printWarning(toString(std::move(Failure)));

  std::string Evidence = (*Folder)->pathOf(*Stored), File = Output.str();
  if (Stored->best().fileText() != Done->Best.fileText()) {
    printWarning(Evidence + " has this signature already, and keeps its case");
    if (Out.empty())
      if (Error Failure = writeFile(File, Done->Best.fileText()))
        return Failure;
  } else if (Out.empty()) {
    File = joinPath(Evidence, Stored->bestFile());
  }
  tell(Given, *Done, File, TheJudge.Compile.Tools, Evidence);
  return Error::success();
}

static Error reduceFile(Judge &TheJudge, const ReduceOptions &Options) {
  Expected<CheckedCase> Given = worstFailure(TheJudge);
  if (!Given)
    return Given.takeError();
  SmallString<128> Output(Out);
  if (Output.empty() && isStream(Path)) {
    Output = {"reduced", Given->Case.extension()};
  } else if (Output.empty()) {
    Output = Path;
    sys::path::replace_extension(Output, "reduced" + Given->Case.extension());
  }
  if (Error Failure = refuseOverwriting(Output, {Path}))
    return Failure;
  if (!CampaignPath.empty())
    return reduceIntoCampaign(*Given, Output, TheJudge, Options);
  auto Done = reduceInto(*Given, Output, nullptr, TheJudge, Options);
  if (!Done)
    return Done.takeError();
  tell(*Given, *Done, Output, TheJudge.Compile.Tools);
  return Error::success();
}

static Expected<ExitStatus> reduceAndTell() {
  Expected<ReduceOptions> Options = readOptions();
  if (!Options)
    return Options.takeError();
  auto Tools = Flags.Llc.toolchain();
  if (!Tools)
    return Tools.takeError();
  Judge TheJudge(std::move(*Tools));
  if (Error Failure = sys::fs::is_directory(Path)
                          ? reduceFinding(TheJudge, *Options)
                          : reduceFile(TheJudge, *Options))
    return Failure;
  return ExitStatus::NothingFound;
}

} // namespace iselfuzz
