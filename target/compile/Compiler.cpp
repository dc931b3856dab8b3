#include "target/compile/Compiler.h"

#include "target/compile/LlcAnswer.h"
#include "target/compile/Pipeline.h"
#include "target/coverage/BlockProbes.h"
#include "target/coverage/SelectorBlocks.h"
#include "target/coverage/Watch.h"
#include "target/profile/Backend.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/VCSRevision.h"

#include <atomic>

namespace iselfuzz {

Toolchain Toolchain::linked() {
  Toolchain Linked{.Major = LLVM_VERSION_MAJOR,
                   .Version = LLVM_VERSION_STRING,
                   .Build = LLVMBuild::linked()};
#ifdef LLVM_REVISION
  Linked.Revision = LLVM_REVISION;
#endif
  return Linked;
}

Expected<Toolchain> Toolchain::find(StringRef Llc) {
  if (Llc.empty())
    return linked();
  Toolchain Found;
  if (Error Failure = findProgram(Llc).moveInto(Found.Llc))
    return Failure;
  auto Answer = runProgram({Found.Llc, "--version"}, "", {.CpuSeconds = 5});
  if (!Answer)
    return Answer.takeError();
  StringRef Banner = Answer->Output;
  StringRef Version = Banner.split("LLVM version ").second.take_until(isSpace);
  Found.Version = Version;
  Found.Build = LLVMBuild::fromBanner(Banner);
  if (Version.consumeInteger(10, Found.Major) ||
      !Banner.contains("Registered Targets"))
    return createStringError(Llc + ": its --version is not that of an llc");
  if (Found.Major < OldestLlc)
    return createStringError(Llc + ": LLVM " + Found.Version +
                             " is too old; the oldest that works is " +
                             Twine(OldestLlc));
  if (Error Failure = checkLlcCanFail(Found.Llc))
    return Failure;
  return Found;
}

double compileSeconds(const TestCase &Case, CompileMode Mode) {
  double Kilobytes = Case.Text.size() / 1000.0;
  return Mode == CompileMode::Quick ? 0.5 + Kilobytes / 20 : 10 + Kilobytes / 2;
}

double Compiler::secondsFor(const TestCase &Case, CompileMode Mode) const {
  return TimeLimitFactor
             ? *TimeLimitFactor * compileSeconds(Case, CompileMode::Quick)
             : compileSeconds(Case, Mode);
}

static std::atomic<uint64_t> CodegenNanoseconds;

double codegenSecondsUsed() { return CodegenNanoseconds / 1e9; }

namespace {
struct CompileRequest {
  TestCase Case;
  CompileOptions Options;
  /// For Probing::Blocks.
  std::vector<std::string> BlockTables = {};
};
} // namespace

static Expected<PipelineResult> compileJob(const CompileRequest &Request) {
  const auto &[Case, Options, BlockTables] = Request;
  if (Options.Probes == Probing::Blocks)
    if (Error Failure = armBlockProbes(BlockTables))
      return Failure;
  Expected<PipelineResult> Result = compileUnwatched(Case, Options);
  if (!Result)
    return PipelineResult{
        .Failure = {{.What = CompileFailure::Kind::Unreadable,
                     .Message = "<stdin>: " + toString(Result.takeError())}}};
  if (Options.Probes == Probing::Blocks && !Result->Death)
    append_range(Result->Reached, firedBlockProbes());
  return Result;
}
static const Job CompileJob("compile", compileJob);

static Expected<CompileFailure> explainJob(const CompileRequest &Request) {
  return explainInProcess(Request.Case, Request.Options);
}
static const Job ExplainJob("explain", explainJob);

/// A compile of its own, so that nothing in it can change a verdict.
static void explain(CompileFailure &Failure, const CompileRequest &Request,
                    Worker &Host) {
  std::optional<CompileFailure> Told;
  consumeError(handleErrors(
      Host.run(ExplainJob, Request,
               compileSeconds(Request.Case, Request.Options.Mode))
          .moveInto(Told),
      [&](const WorkerDeath &Death) { Told = failureBeforeDeath(Death.End); }));
  if (!Told)
    return;
  Failure.Explanation.insert(0, Told->Explanation);
  Failure.Origin = Told->Origin;
}

static bool canBeExplained(const CompileFailure &Failure) {
  // With assertions, a register without a class is a crash.
  bool MayLackClass =
      Failure.What == CompileFailure::Kind::Verifier
          ? Failure.Blamed.stage() == Blame::Stage::Selector
          : StringRef(Failure.Gist).contains("Register class not set");
  return Failure.What == CompileFailure::Kind::Selection || MayLackClass ||
         Failure.loops();
}

static Error readReply(Expected<PipelineResult> Reply, CompileResult &Result) {
  if (!Reply)
    return handleErrors(Reply.takeError(), [&](const WorkerDeath &Death) {
      Result.Failure = failureBeforeDeath(Death.End);
      if (!Result.Failure)
        Result.Failure = readFailure(Death.End);
    });
  CodegenNanoseconds += Reply->Took.count();
  if (Reply->Death && !Reply->Failure)
    Reply->Failure = readFailure(*Reply->Death);
  Result = {Reply->Failure ? "" : std::move(Reply->Output),
            std::move(Reply->Failure), std::move(Reply->Reached)};
  return Error::success();
}

Expected<std::vector<CompileResult>>
Compiler::compileInWorker(ArrayRef<TestCase> Cases,
                          const CompileOptions &Options) {
  std::vector<std::string> Tables;
  if (Options.Probes == Probing::Blocks) {
    if (Error Failure = selectorBlockTables(Options.Target).moveInto(Tables))
      return Failure;
    if (std::string Watched = watchedBlockTable(); !Watched.empty())
      Tables.push_back(std::move(Watched));
  }
  auto Batch = map_range(Cases, [&](const TestCase &Case) {
    return Order<CompileRequest>{{Case, Options, Tables},
                                 secondsFor(Case, Options.Mode)};
  });
  std::vector<CompileResult> Results;
  if (Error Failure =
          Host.runEach(CompileJob, Batch, [&](Expected<PipelineResult> Reply) {
            return readReply(std::move(Reply), Results.emplace_back());
          }))
    return Failure;
  for (auto [Case, Result] : zip_equal(Cases, Results))
    if (Options.Mode == CompileMode::Thorough && Result.Failure &&
        canBeExplained(*Result.Failure))
      explain(*Result.Failure, {Case, Options}, Host);
  return Results;
}

Expected<CompileResult>
Compiler::compileWithLlc(const TestCase &Case, const CompileOptions &Options) {
  std::vector<std::string> Command{Tools.Llc};
  append_range(Command, llcFlags(Case, Options));
  Command.insert(
      Command.end(),
      {"-verify-machineinstrs", Case.Kind == CaseKind::MIR ? "-x=mir" : "-x=ir",
       Options.Assembly || !canEmitObjects(Options.Target) ? "-filetype=asm"
                                                           : "-filetype=obj",
       "-o=-"});
  // The IRTranslator quotes the instruction that it fails on only if asked.
  Command.emplace_back("-pass-remarks-missed=gisel-irtranslator");
  // Its shared libraries take up address space that a worker does not need.
  Budget Limits{(secondsFor(Case, Options.Mode) + 1) * Tools.Build.slowdown(),
                2 * Worker::MemoryMiB};
  std::string Environment = "LLVM_DISABLE_SYMBOLIZATION=1";
  // A finding must stand with nothing of ours in the process.
  auto Ran = Options.Mode == CompileMode::Quick
                 ? QuickLlc.run(Command, Case.Text, Limits, Environment)
                 : runProgram(Command, Case.Text, Limits, Environment);
  if (Error Failure = checkLlcAnswer(Tools.Llc, Ran, Case, Options))
    return Failure;
  if (!Ran->End.succeeded())
    return CompileResult{.Failure = readFailure(Ran->End)};
  return CompileResult{.Output = std::move(Ran->Output)};
}

Expected<std::vector<CompileResult>>
Compiler::compileEach(ArrayRef<TestCase> Cases, const CompileOptions &Options) {
  if (Tools.isLinked())
    return compileInWorker(Cases, Options);
  std::vector<CompileResult> Results(Cases.size());
  for (auto [Case, Result] : zip_equal(Cases, Results))
    if (Error Failure = compileWithLlc(Case, Options).moveInto(Result))
      return Failure;
  return Results;
}

Expected<CompileResult> Compiler::compile(const TestCase &Case,
                                          const CompileOptions &Options) {
  auto Results = compileEach(Case, Options);
  if (!Results)
    return Results.takeError();
  return std::move(Results->front());
}

} // namespace iselfuzz
