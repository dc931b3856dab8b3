// Programs as compilers make them: loops, after LLVM's optimiser and its
// vectorisers. The result is the case, so their mistakes do not matter.

#include "fuzzers/Batches.h"
#include "fuzzers/focus/Computations.h"
#include "fuzzers/ir/Focusing.h"
#include "fuzzers/ir/IRGenerator.h"
#include "fuzzers/loops/Loop.h"
#include "fuzzers/mir/CaseFunction.h"
#include "fuzzers/steering/Traits.h"
#include "target/profile/Backend.h"

#include "llvm/Passes/PassBuilder.h"

namespace iselfuzz {

static void optimize(Module &M, TargetMachine &Machine,
                     OptimizationLevel Level) {
  PipelineTuningOptions Tuning;
  Tuning.LoopVectorization = Tuning.SLPVectorization = true;
  PassBuilder Passes(&Machine, Tuning);
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Components;
  ModuleAnalysisManager Modules;
  Passes.registerModuleAnalyses(Modules);
  Passes.registerCGSCCAnalyses(Components);
  Passes.registerFunctionAnalyses(Functions);
  Passes.registerLoopAnalyses(Loops);
  Passes.crossRegisterProxies(Loops, Functions, Components, Modules);
  Passes.buildPerModuleDefaultPipeline(Level).run(M, Modules);
}

static std::optional<Program> drawLoop(MIRTarget &Target, StringRef Tuning,
                                       const FocusWord *Wanted, Random &Rng) {
  constexpr unsigned MaxInstructions = 150;
  const TargetSpec &Spec = Target.Spec;
  LLVMContext Context;
  // A hint that cannot be followed is a warning.
  Context.setDiagnosticHandlerCallBack([](const DiagnosticInfo *, void *) {});
  Module M("", Context);
  setTarget(M, Spec);
  IRKnobs Knobs{.Tuning = Tuning, .KnownLength = 0.7};
  Knobs.aimAt(Spec, LLVM_VERSION_MAJOR);
  Knobs.keepTo(Target.Allowed);
  if (Wanted)
    irgen::focusOn(Knobs, *Wanted, Rng);
  auto HoldsWord = [&] { return !Wanted || holdsAny(M, Wanted->Word); };
  if (!buildLoop(M, Spec.Semantics, Knobs, Rng) || !HoldsWord())
    return std::nullopt;
  describeProcessor(M, Spec.Semantics, Knobs, Rng);
  if (Rng.chance(2 * Knobs.OptimizeForSize))
    M.getFunction("f")->addFnAttr(Attribute::OptimizeForSize);
  optimize(M, *Target.Machine,
           Rng.chance(0.5) ? OptimizationLevel::O2 : OptimizationLevel::O3);
  if (M.getInstructionCount() > MaxInstructions ||
      !Target.Allowed.excess(M).empty() || !HoldsWord())
    return std::nullopt;
  std::vector<std::string> Traits = traitsOf(M, Spec.FeatureSet);
  return Program{{CaseKind::IR, printCompactly(M)},
                 std::move(Traits),
                 false,
                 /*IsSteered=*/false};
}

namespace {
struct LoopRequest {
  TargetSpec Target;
  std::string Tuning;
  Focus Holds;
  /// One for each program.
  std::vector<uint64_t> Seeds;
};
} // namespace

static Expected<std::vector<Program>> drawLoops(const LoopRequest &Request) {
  constexpr unsigned MaxDraws = 50;
  MIRTarget &Target = MIRTarget::get(Request.Target);
  std::vector<Program> Programs;
  for (uint64_t Seed : Request.Seeds) {
    Random Rng(Seed);
    const FocusWord *Wanted =
        Request.Holds.empty() ? nullptr : &Rng.pick(Request.Holds);
    std::optional<Program> Drawn;
    for (unsigned Draw = 0; Draw < MaxDraws && !Drawn; ++Draw)
      Drawn = drawLoop(Target, Request.Tuning, Wanted, Rng);
    if (Drawn)
      Programs.push_back(std::move(*Drawn));
  }
  return Programs;
}
static const Job DrawLoops("generate-loops", drawLoops);

/// A loop on which the optimiser dies is left out.
static Expected<std::vector<Program>>
generateLoops(const GeneratorRequest &Request, Worker &Host) {
  constexpr unsigned ProgramsPerJob = 16;
  Focus Holds = irgen::forScalarLoops(Request.Holds);
  if (Holds.empty() && !Request.Holds.empty())
    return std::vector<Program>();
  Random TuningRng(~Request.Seed);
  StringRef Tuning = pickTuning(Request.Target, TuningRng);
  std::vector<uint64_t> Seeds(Request.Count);
  for (auto [Index, Seed] : enumerate(Seeds))
    Seed = Random::deriveSeed(Request.Seed, Index);
  std::vector<Program> Programs;
  auto Draw = [&](ArrayRef<uint64_t> Batch) -> Error {
    auto Drawn =
        Host.run(DrawLoops, {Request.Target, Tuning.str(), Holds, Batch},
                 /*CpuSeconds=*/5);
    if (Drawn)
      std::ranges::move(*Drawn, std::back_inserter(Programs));
    return Drawn.takeError();
  };
  if (Error Failure =
          runInBatches(ArrayRef(Seeds), ProgramsPerJob, Draw, [](uint64_t) {}))
    return Failure;
  return Programs;
}

extern constexpr Generator LoopGenerator{
    .Name = "loops",
    .Generate = generateLoops,
    .Cost = 6,
    .StyleWeights =
        [](const TargetSpec &Target, unsigned LLVMVersion) {
          bool Suits = LLVMVersion >= LLVM_VERSION_MAJOR &&
                       Target.isExecuted() && Target.Limits == ProgramLimits();
          return std::vector{Suits ? 1.0 : 0.0};
        },
    .Share = 0.25,
    .Needs = "a target whose code can be run and whose profile leaves nothing "
             "out, and an LLVM no older than the linked one",
    .Makes = makesAFew<generateLoops>};

} // namespace iselfuzz
