#include "cli/Command.h"
#include "cli/Forwarding.h"
#include "cli/LlcArguments.h"
#include "support/Breakdown.h"
#include "support/Escape.h"
#include "support/LLVMBuild.h"
#include "support/Worker.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/WithColor.h"

namespace iselfuzz {

static std::vector<Command *> &commands() {
  static std::vector<Command *> All;
  return All;
}

Command::Command(StringRef Name, StringRef Description, Handler Run)
    : cl::SubCommand(Name, Description), Run(Run) {
  commands().push_back(this);
}

cl::OptionCategory &optionCategory() {
  static cl::OptionCategory Category("Options");
  return Category;
}

JobsFlag::JobsFlag(Command &Owner)
    : Count(Owner, "jobs",
            cl::desc("How many at once (default: one per core)")) {}

Expected<unsigned> JobsFlag::count() const {
  constexpr unsigned MaxJobs = 1024;
  if (!Count.getNumOccurrences())
    return std::min(hardware_concurrency().compute_thread_count(), MaxJobs);
  if (Count == 0 || Count > MaxJobs)
    return createStringError("--jobs must be from 1 to " + Twine(MaxJobs));
  return Count.getValue();
}

void printError(Error Failure) {
  outs().flush();
  WithColor::error(errs(), "iselfuzz")
      << printableText(toString(std::move(Failure))) << '\n';
}

void printWarning(const Twine &Text) {
  WithColor::warning(errs(), "iselfuzz") << printableLine(Text.str()) << '\n';
}

void printSkipped(Error Damage) {
  printWarning("skipped: " + toString(std::move(Damage)));
}

static void printVersion(raw_ostream &OS) {
  LLVMBuild Build = LLVMBuild::linked();
  OS << "iselfuzz " ISELFUZZ_VERSION ", LLVM " LLVM_VERSION_STRING
     << (Build.Assertions ? " with" : " without") << " assertions"
     << (Build.Optimized ? "" : ", unoptimized") << '\n';
}

/// The command line as LLVM's parser is to see it.
static Expected<std::vector<std::string>> prepareArguments(int Argc,
                                                           char **Argv) {
  BumpPtrAllocator Memory;
  SmallVector<const char *> Given(Argv, Argv + Argc);
  if (Error Failure = cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                          .expandResponseFiles(Given))
    return Failure;
  for (const Command *Candidate : commands())
    if (Given.size() > 1 && Candidate->getName() == Given[1])
      return Candidate->OptionsMap.contains(ForwardedFlag)
                 ? wrapForwardedWords(*Candidate, Given)
                 : wrapLlcOptions(*Candidate, Given);
  return std::vector<std::string>(Given.begin(), Given.end());
}

static Expected<ExitStatus> runCommandLine(int Argc, char **Argv) {
  auto Arguments = prepareArguments(Argc, Argv);
  if (!Arguments)
    return Arguments.takeError();
  auto Words = map_to_vector(
      *Arguments, [](const std::string &Word) { return Word.c_str(); });
  if (!cl::ParseCommandLineOptions(
          Words.size(), Words.data(),
          "finds bugs in LLVM's instruction selection\n", &errs()))
    return ExitStatus::BadInput;
  auto Chosen = find_if(commands(), [](Command *Each) { return bool(*Each); });
  if (Chosen == commands().end())
    return createStringError("no subcommand given; see 'iselfuzz --help'");
  Expected<ExitStatus> Status = (*Chosen)->Run();
  // No subcommand may end well after a breakdown, whatever it made of it.
  if (Status && *Status != ExitStatus::BadInput)
    if (Error Broken = checkForBreakdown())
      return Broken;
  return Status;
}

/// Left to itself the stream would exit with 1, which means a finding.
static ExitStatus finishOutput(ExitStatus Status) {
  outs().flush();
  if (!outs().has_error())
    return Status;
  printError(createStringError("standard output: " + outs().error().message()));
  outs().clear_error();
  return ExitStatus::BadInput;
}

} // namespace iselfuzz

int main(int Argc, char **Argv) {
  using namespace iselfuzz;
  // Were one closed, a child's socket or log would get its number.
  std::ignore = sys::Process::FixupStandardFileDescriptors();
  serveJobsIfWorker(Argc, Argv);
  cl::HideUnrelatedOptions(optionCategory());
  cl::SetVersionPrinter(printVersion);
  ExitStatus Status = ExitStatus::BadInput;
  if (Error Failure = runCommandLine(Argc, Argv).moveInto(Status))
    printError(std::move(Failure));
  return static_cast<int>(finishOutput(Status));
}
