#include "triage/reduce/LlvmReduce.h"

#include "support/Files.h"
#include "support/LLVMBuild.h"
#include "target/profile/LlcOptions.h"
#include "triage/reduce/ir/IRCase.h"
#include "triage/reduce/mir/MIRJobs.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <cstdlib>

namespace iselfuzz {

Expected<std::string> findLlvmReduce() {
  // A plain llvm-reduce on PATH is often too old to read what we print.
  std::string Versioned = "llvm-reduce-" + std::to_string(LLVM_VERSION_MAJOR);
  for (const std::string &Name :
       {joinPath(ISELFUZZ_LLVM_TOOLS, "llvm-reduce"), Versioned})
    if (std::optional<std::string> Path = expectedToOptional(findProgram(Name)))
      return *Path;
  return createStringError("cannot find llvm-reduce in " ISELFUZZ_LLVM_TOOLS
                           ", nor " +
                           Versioned + " on PATH");
}

/// llvm-reduce closes its test's standard streams, so our socket becomes
/// descriptor 3. Having no name, it cannot outlive us or leave anybody waiting.
static constexpr StringLiteral Launcher =
    R"(export TMPDIR="$0" && exec "$@" 3<&0 </dev/null >/dev/null)";

/// The test that llvm-reduce starts for each step: it sends us the candidate's
/// name, and ends with the status that we answer.
static constexpr StringLiteral Client =
    R"(echo "${0##*/}" >&3 && read -r status <&3 && exit "$status")";

/// It has the pass operands-poison, and need not test a case twice.
static constexpr bool IsRecent = LLVM_VERSION_MAJOR >= 21;

/// These bring in poison, other operations or another target, and with them
/// other bugs; or they take apart the calling convention of MIR.
static constexpr StringLiteral SkippedIRPasses =
    IsRecent ? StringLiteral(
                   "operands-nan,opcodes,ir-passes,module-data,operands-poison")
             : StringLiteral("operands-nan,opcodes,ir-passes,module-data");
static constexpr StringLiteral SkippedMIRPasses =
    "register-uses,register-defs,register-masks";

static std::vector<std::string> commandFor(const std::string &Program,
                                           const FailingCase &Failing,
                                           StringRef Folder,
                                           const std::string &Input) {
  std::vector<std::string> Command{
      "/bin/sh",
      "-c",
      Launcher.str(),
      Folder.str(),
      Program,
      "--test=/bin/sh",
      "--test-arg=-c",
      ("--test-arg=" + Client).str(),
      ("--skip-delta-passes=" + (Failing.Case.Kind == CaseKind::MIR
                                     ? SkippedMIRPasses
                                     : SkippedIRPasses))
          .str(),
      "-o=" + joinPath(Folder, "output"),
      Input};
  if (IsRecent)
    Command.emplace_back("--skip-verify-interesting-after-counting-chunks");
  if (Failing.Case.Kind == CaseKind::MIR)
    for (std::string &Flag : llcFlags(Failing.Case, Failing.options()))
      if (is_contained<StringRef>({"mtriple", "mcpu", "mattr"},
                                  optionName(Flag)))
        Command.push_back(std::move(Flag));
  return Command;
}

/// llvm-reduce also makes changes that are no gain, such as a null pointer in
/// place of a parameter. It may go on from those, but we do not show them.
static std::pair<unsigned, size_t> sizeOf(const TestCase &Case) {
  return {countInstructions(Case), StringRef(Case.Text).count('\n')};
}

namespace {
/// The resident side of the interestingness test.
class Examiner {
public:
  explicit Examiner(Search &State) : State(State), Current(State.best()) {
    if (std::unique_ptr<IRCase> Case = IRCase::parse(State.best())) {
      Case->nameParameters();
      Current = Case->finish().value_or(Current);
    }
  }

  const TestCase &current() const { return Current.Case; }

  bool isInteresting(StringRef Text) {
    auto [Known, IsNew] = Answers.try_emplace(Text);
    if (IsNew)
      Known->second = examine(Text);
    return Known->second;
  }

private:
  bool examine(StringRef Text) {
    // In our own form, with what still fits of the current input.
    std::optional<FailingCase> Judged =
        Current.Case.Kind == CaseKind::IR
            ? IRCase::withText(Current, Text)
            : withMIR(Current, Text, State.TheJudge.Host);
    if (Judged)
      Judged = State.test(*Judged, FreshInputs);
    if (!Judged)
      return false;
    Current = std::move(*Judged);
    if (sizeOf(Current.Case) < sizeOf(State.best().Case))
      State.adopt(Current);
    return true;
  }

  Search &State;
  /// The latest interesting case, which llvm-reduce goes on from.
  FailingCase Current;
  StringMap<bool> Answers;
};
} // namespace

/// The next line from \p Child. Nothing once it has ended, or must.
static std::optional<std::string> nextLine(ChildProcess &Child, Search &State,
                                           Clock::time_point Deadline) {
  std::string Line;
  while (!State.mustStop() && Clock::now() < Deadline) {
    Clock::time_point Pause = secondsFromNow(0.1);
    char Next = 0;
    if (!Child.receive(Next, Pause)) {
      if (Clock::now() < Pause)
        break;
    } else if (Next == '\n') {
      return Line;
    } else {
      Line += Next;
    }
  }
  return std::nullopt;
}

Error runLlvmReduce(Search &State) {
  std::string Program = State.Options.LlvmReduce;
  if (Program.empty())
    if (Error Failure = findLlvmReduce().moveInto(Program))
      return Failure;
  Expected<TemporaryFolder> Scratch = TemporaryFolder::create();
  if (!Scratch)
    return Scratch.takeError();
  const std::string &Folder = Scratch->path();

  Examiner Test(State);
  std::string Input = joinPath(Folder, "input" + Test.current().extension());
  if (Error Failure = writeFile(Input, Test.current().Text))
    return Failure;
  // Its own share only: the compiles are ours.
  Budget Limits{(30 + Test.current().Text.size() / 1000.0) *
                    LLVMBuild::linked().slowdown(),
                2 * Worker::MemoryMiB};
  auto Child =
      ChildProcess::start(commandFor(Program, State.best(), Folder, Input),
                          Limits, {"LLVM_DISABLE_SYMBOLIZATION=1"});
  if (!Child)
    return Child.takeError();

  while (std::optional<std::string> Name =
             nextLine(**Child, State, secondsFromNow(Limits.wallSeconds()))) {
    std::optional<std::string> Text =
        expectedToOptional(readFile(joinPath(Folder, *Name)));
    (*Child)->send(Text && Test.isInteresting(*Text) ? "0\n" : "1\n",
                   secondsFromNow(1));
  }
  if (State.mustStop())
    return Error::success();
  ProcessEnd End = (*Child)->finish(secondsFromNow(1));
  if (End.succeeded())
    return Error::success();
  std::string Message = Program + " ended with " + End.describe();
  if (StringRef Errors = StringRef(End.Errors).trim();
      !End.Signal && !Errors.empty())
    Message += ": " + Errors.substr(Errors.rfind('\n') + 1).str();
  return createStringError(Message);
}

} // namespace iselfuzz
