#include "fuzzers/engines/Harness.h"

#include "fuzzers/engines/Abort.h"
#include "fuzzers/mutate/Mutator.h"
#include "support/Breakdown.h"
#include "target/compile/SelectorSupport.h"
#include "target/coverage/SelectorBlocks.h"
#include "triage/signature/Cause.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/WithColor.h"
#include "llvm/Support/xxhash.h"

namespace iselfuzz {

static constexpr unsigned InputsPerProgram = 32;
/// Dead ends have one slot each, so that an engine keeps next to none of them
/// to mutate. AFL++ has slot 0 for itself.
static constexpr uint32_t NoCaseSlot = 1, NotSelectedSlot = 2;

static void exitOnError(Error Failure) {
  if (!Failure)
    return;
  WithColor::error(errs(), "iselfuzz") << toString(std::move(Failure)) << '\n';
  // libFuzzer would take exit() for a finding.
  std::_Exit(2);
}

template <typename T> static T exitOnError(Expected<T> Result) {
  exitOnError(Result.takeError());
  return std::move(*Result);
}

Harness::Harness(StringRef ProgramPath)
    : Plan(exitOnError(readEnginePlan(ProgramPath))),
      Run(Plan.ExchangeFolder.empty() ? nullptr
                                      : exitOnError(Exchange::open(Plan))) {}

/// Each block that a compile reports costs a trap, and the few that vary from
/// run to run are in code that nearly all programs reach. So the blocks of some
/// fixed programs are retired, and what remains is cheap and repeatable.
static Error retireCommonBlocks(const EnginePlan &Plan) {
  constexpr unsigned ProgramsPerBackend = 24;
  Judge TheJudge;
  InputMutator Source(Plan);
  StringSet<> Backends;
  for (const TargetSpec &Target : Plan.Targets)
    if (Backends.insert(Target.Name).second)
      if (Error Failure = checkBlockProbes(Target, TheJudge.Host))
        return Failure;
  for (unsigned Seed = 0; Seed < ProgramsPerBackend * Backends.size(); ++Seed) {
    EngineInput Input = EngineInput::parse(Source.makeFresh(Seed), Plan);
    for (Selector Which : Plan.Selectors) {
      if (!listsSelector(*Input.Target, Which) ||
          (Which != Selector::GlobalISel && Input.Case.Kind == CaseKind::MIR))
        continue;
      Expected<CompileResult> Compiled =
          TheJudge.Compile.compile(Input.Case, {.Target = *Input.Target,
                                                .OptLevel = Input.OptLevel,
                                                .Which = Which,
                                                .Mode = CompileMode::Quick,
                                                .Probes = Probing::Blocks});
      if (!Compiled)
        return Compiled.takeError();
      retireBlocks(Compiled->Reached);
    }
  }
  return Error::success();
}

void Harness::startProbing() {
  Probes = Plan.Probes;
  if (Probes != Probing::Blocks)
    return;
  if (is_contained(Plan.Selectors, Selector::Fast))
    probeFastISelToo();
  if (Error Obstacle = retireCommonBlocks(Plan)) {
    WithColor::warning(errs(), "iselfuzz")
        << "no coverage of basic blocks: " << toString(std::move(Obstacle))
        << '\n';
    Probes = Probing::Selection;
  }
}

/// The worker parses the bytes first, so only valid IR is parsed here.
std::unique_ptr<Subject> Harness::admit(const EngineInput &Input) {
  std::optional<Program> Valid =
      expectedToOptional(adoptCase(Input.Case, *Input.Target, TheJudge.Host));
  if (!Valid)
    return nullptr;
  return expectedToOptional(
             TheJudge.prepare(Valid->Case, "f", *Input.Target,
                              {.Count = InputsPerProgram,
                               .Seed = xxh3_64bits(Valid->Case.Text)}))
      .value_or(nullptr);
}

/// A compile that dies reports no coverage, so its cause counts as reached.
static void addSlots(const Judgement &Seen, const TargetSpec &Target,
                     Selector Which, std::vector<uint32_t> &Slots) {
  if (Seen.verdict() == Verdict::SelectionFailure)
    return Slots.push_back(NotSelectedSlot);
  uint64_t Backend = xxh3_64bits(Target.Name);
  auto Add = [&](uint64_t Reached) {
    Slots.push_back(Random::deriveSeed(Backend, Reached) % CoverageSlots);
  };
  for (Feature Reached : Seen.Reached)
    Add(Reached);
  Add(xxh3_64bits(causeOf(Seen, Target, Which).str()));
}

Expected<std::vector<uint32_t>> Harness::judge(StringRef Bytes) {
  if (Bytes.size() > MaxInputBytes)
    return std::vector{NoCaseSlot};
  EngineInput Input = EngineInput::parse(Bytes, Plan);
  std::unique_ptr<Subject> Tested = admit(Input);
  if (!Tested || (Run && !Run->claimProgram()))
    return std::vector{NoCaseSlot};

  std::vector<uint32_t> Slots;
  for (Selector Which : Plan.Selectors) {
    if (!listsSelector(*Input.Target, Which))
      continue;
    Expected<Judgement> Seen = TheJudge.judge(*Tested, Which, Input.OptLevel,
                                              CompileMode::Quick, Probes);
    if (!Seen)
      return Seen.takeError();
    addSlots(*Seen, *Input.Target, Which, Slots);
    if (Run)
      Run->count(*Input.Target, Which, *Seen);
    if (!isFinding(Seen->verdict()))
      continue;
    FailingCase Failing =
        recordJudgement(*Tested, "f", Which, Input.OptLevel, std::move(*Seen));
    if (Error Failure = Run ? Run->post(Failing)
                            : abortIfNew(std::move(Failing), Plan, TheJudge))
      return Failure;
  }
  if (Run)
    Run->countProgram(Tested->hasDefinedInput());
  return Slots;
}

std::vector<uint32_t> Harness::test(StringRef Bytes) {
  Expected<std::vector<uint32_t>> Slots = judge(Bytes);
  Error Failure = Slots ? checkForBreakdown() : Slots.takeError();
  if (!Failure)
    return std::move(*Slots);
  if (Run)
    Run->fail(toString(std::move(Failure)));
  else
    exitOnError(std::move(Failure));
  return {NoCaseSlot};
}

void Harness::exitOnBreakdown() {
  Error Broken = checkForBreakdown();
  if (!Broken)
    return;
  std::string Cause = toString(std::move(Broken));
  if (Run)
    Run->fail(Cause);
  exitOnError(createStringError(Cause));
}

} // namespace iselfuzz
