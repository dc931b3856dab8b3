#include "fuzzers/ir/IRGenerator.h"

#include "fuzzers/focus/Computations.h"
#include "fuzzers/ir/Constraining.h"
#include "fuzzers/ir/Focusing.h"
#include "fuzzers/ir/FunctionSignature.h"
#include "fuzzers/ir/Steps.h"
#include "fuzzers/ir/Styles.h"
#include "fuzzers/steering/Traits.h"
#include "support/compat/MC.h"
#include "target/profile/Backend.h"
#include "target/profile/ProgramFilter.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/MC/MCSubtargetInfo.h"

namespace iselfuzz {

using namespace irgen;

static unsigned pickSize(const IRKnobs &Knobs, Random &Rng) {
  if (Knobs.Operations)
    return *Knobs.Operations;
  double Draw = Rng.fraction();
  if (Draw < Knobs.Tiny)
    return Rng.pick({1, 1, 1, 1, 2, 2, 2, 3, 3, 4});
  if (Draw < 1 - Knobs.Large)
    return Rng.pick({5, 5, 5, 6, 6, 7, 8, 9, 10, 12});
  return Rng.between(13, std::max(Knobs.MaxOperations, 13U));
}

StringRef pickTuning(const TargetSpec &Target, Random &Rng) {
  if (!Target.isExecuted() || Target.Simulator)
    return "";
  auto Processor = cantFail(createSubtargetInfo(Target));
  // The tables are static.
  ArrayRef<SubtargetSubTypeKV> All = Processor->getAllProcessorDescriptions();
  return All.empty() ? "" : keyOf(All[Rng.below(All.size())]);
}

void describeProcessor(Module &M, const TargetSemantics &Semantics,
                       const IRKnobs &Knobs, Random &Rng) {
  AttrBuilder Traits(M.getContext());
  if (!Knobs.Tuning.empty() && Rng.chance(Knobs.Tuned))
    Traits.addAttribute("tune-cpu", Knobs.Tuning);
  if (ArrayRef Lengths = Semantics.VScales;
      !Lengths.empty() && Knobs.IsHosted && Rng.chance(Knobs.KnownLength)) {
    unsigned Least = Rng.pick(Lengths.take_front(3));
    Traits.addVScaleRangeAttr(Least, Rng.chance(0.5) ? Least : Lengths.back());
  }
  for (Function &F : M)
    if (!F.isIntrinsic())
      F.addFnAttrs(Traits);
}

Function *generateFunction(Module &M, const TargetSemantics &Semantics,
                           uint64_t Seed, const IRKnobs &Knobs,
                           function_ref<void(Draft &)> Body) {
  Random Rng(Seed);
  unsigned Size = pickSize(Knobs, Rng);
  Function *F = emitFunction(M, "f", Semantics, Knobs, Rng, Size, Body);
  describeProcessor(M, Semantics, Knobs, Rng);
  if (Rng.chance(Knobs.Constrained)) {
    constrainFloats(M, Rng);
    if (Semantics.RoundsDynamically && Rng.chance(0.3))
      changeRounding(*F, Rng);
  }
  return F;
}

Function *buryFunction(Function &F, unsigned Instructions,
                       const TargetSemantics &Semantics, uint64_t Seed,
                       const IRKnobs &Knobs) {
  Random Rng(Seed);
  Draft D(F, Semantics, Knobs, Rng, std::max(Instructions / 3, 5U));
  auto IsGap = [](const Instruction &Original) {
    return !isa<PHINode, AllocaInst>(Original) && !Original.isEHPad();
  };
  // Each gap is filled up to its even share of the whole.
  uint64_t Before = F.getInstructionCount();
  uint64_t Gaps = count_if(instructions(F), IsGap), Filled = 0;
  for (BasicBlock &Block : F) {
    size_t Scope = D.openScope();
    for (Argument &Parameter : F.args())
      D.offer(Parameter);
    for (Instruction *Original : to_vector(make_pointer_range(Block))) {
      if (IsGap(*Original)) {
        D.B.SetInsertPoint(Original);
        uint64_t Goal = Before + Instructions * ++Filled / Gaps;
        while (F.getInstructionCount() < Goal)
          emitAnyOperation(D);
      }
      D.offer(*Original);
    }
    D.observe(D.closeScope(Scope));
  }
  return appendParameters(D);
}

std::string printCompactly(Module &M) {
  // The parser knows the attributes of intrinsics.
  for (Function &Declared : M)
    if (Declared.isIntrinsic())
      Declared.setAttributes({});
  std::string Text;
  raw_string_ostream(Text) << M;
  return Text;
}

std::vector<Program> generateIRPrograms(const GeneratorRequest &Request,
                                        IRKnobs Knobs, BodyBuilder Body) {
  // A context is dear to make, but it keeps every constant that it has seen.
  constexpr unsigned ProgramsPerContext = 256, StyledDraws = 24;
  const unsigned MaxDraws = Request.Holds.empty() ? 300 : 2000;
  Focus Makeable = Request.Holds;
  erase_if(Makeable, [](const FocusWord &Each) { return Each.Steps.empty(); });
  if (Makeable.empty() && !Request.Holds.empty())
    return {};
  Knobs.aimAt(Request.Target, Request.LLVMVersion);
  // One for all, since each costs the compiler a new subtarget.
  Random TuningRng(~Request.Seed);
  if (Knobs.isForLinkedLLVM())
    Knobs.Tuning = pickTuning(Request.Target, TuningRng);
  SmallVector<IRStyle> Suitable(make_filter_range(irStyles(), [&](auto &Style) {
    return Style.Suits(Knobs, Request.Target.Semantics);
  }));
  ProgramFilter Allowed(Request.Target.Limits);
  Knobs.keepTo(Allowed);
  // SelectionDAG profits from what GlobalISel cannot compile. Whole requests go
  // unsteered, or a campaign would pick the steered among its candidates.
  constexpr double SteeredShare = 0.5;
  bool Steers =
      Request.Steer && !Body && Random(Request.Seed).chance(SteeredShare);
  std::optional<LLVMContext> Context;
  std::vector<Program> Programs(Request.Count);
  for (auto [Index, Made] : enumerate(Programs)) {
    if (Index % ProgramsPerContext == 0)
      Context.emplace();
    uint64_t Seed = Random::deriveSeed(Request.Seed, Index);
    Random StyleRng(~Seed);
    const IRStyle &Style = Body            ? irStyles().front()
                           : Request.Style ? irStyles()[*Request.Style]
                                           : StyleRng.pickWeighted(Suitable);
    IRKnobs Own = Knobs;
    Style.Adjust(Own, StyleRng);
    Own.keepTo(Allowed);
    Made.IsSteered = Steers && Style.IsSteered;
    const FocusWord *Wanted =
        Makeable.empty() ? nullptr : &StyleRng.pick(Makeable);
    for (unsigned Draw = 0, Weighed = 0; Made.Case.Text.empty(); ++Draw) {
      if (Draw == MaxDraws) {
        Programs.resize(Index);
        return Programs;
      }
      Module M("", *Context);
      setTarget(M, Request.Target);
      // A profile may leave out all that the style is about.
      IRKnobs Now = Draw < StyledDraws ? Own : Knobs;
      if (Wanted) {
        focusOn(Now, *Wanted, StyleRng);
        Now.keepTo(Allowed);
      }
      auto Fill = [Body, Number = Index](Draft &D) { Body(D, Number); };
      if (Body && Draw < (Wanted ? MaxDraws / 2 : StyledDraws))
        generateFunction(M, Request.Target.Semantics, Seed, Now, Fill);
      else
        generateFunction(M, Request.Target.Semantics, Seed, Now);
      Random Rng(Seed = Random::deriveSeed(Seed, Draw));
      if (M.getInstructionCount() < 2 || !Allowed.excess(M).empty() ||
          (Wanted && !holdsAny(M, Wanted->Word)))
        continue;
      Made.Traits = traitsOf(M, Request.Target.FeatureSet);
      if (!Made.IsSteered || keepsDraw(*Request.Steer, Made.Traits,
                                       Wanted ? Weighed++ : Draw, Rng))
        Made.Case.Text = printCompactly(M);
    }
  }
  return Programs;
}

static Expected<std::vector<Program>>
generateIR(const GeneratorRequest &Request, Worker &) {
  std::vector<Program> Programs = generateIRPrograms(Request);
  if (Programs.size() < Request.Count && Request.Holds.empty())
    return createStringError("cannot generate IR for " +
                             Request.Target.label() +
                             ": its profile leaves out too much");
  return Programs;
}

static std::vector<double> styleWeights(const TargetSpec &Target,
                                        unsigned LLVMVersion) {
  IRKnobs Knobs;
  Knobs.aimAt(Target, LLVMVersion);
  std::vector<double> Weights;
  for (const IRStyle &Style : irStyles())
    Weights.push_back(Style.Suits(Knobs, Target.Semantics) ? Style.Weight : 0);
  return Weights;
}

extern constexpr Generator IRGenerator{
    .Name = "ir",
    .Generate = generateIR,
    .Mutates = CaseKind::IR,
    .StyleWeights = styleWeights,
    // It finds most miscompiles, though others gain more coverage.
    .Share = 6,
    .Makes = makesAFew<generateIR>};

} // namespace iselfuzz
