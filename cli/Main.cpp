#include "cli/Command.h"
#include "support/Worker.h"

#include "llvm/Config/llvm-config.h"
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

void printError(Error Failure) {
  outs().flush();
  WithColor::error(errs(), "iselfuzz") << toString(std::move(Failure)) << '\n';
}

static ExitStatus runChosenCommand() {
  for (Command *Candidate : commands()) {
    if (!*Candidate)
      continue;
    Expected<ExitStatus> Status = Candidate->Run();
    if (Status)
      return *Status;
    printError(Status.takeError());
    return ExitStatus::BadInput;
  }
  printError(createStringError("no subcommand given; see 'iselfuzz --help'"));
  return ExitStatus::BadInput;
}

} // namespace iselfuzz

int main(int Argc, char **Argv) {
  using namespace iselfuzz;
  serveJobsIfWorker(Argc, Argv);
  cl::HideUnrelatedOptions(optionCategory());
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << "iselfuzz " ISELFUZZ_VERSION ", LLVM " LLVM_VERSION_STRING "\n";
  });
  if (!cl::ParseCommandLineOptions(
          Argc, Argv, "finds bugs in LLVM's instruction selection\n", &errs()))
    return static_cast<int>(ExitStatus::BadInput);
  return static_cast<int>(runChosenCommand());
}
