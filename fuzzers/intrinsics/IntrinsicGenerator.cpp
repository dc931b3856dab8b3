// Programs around calls of the target's own intrinsics. See
// docs/internals/generators.md.

#include "fuzzers/focus/Computations.h"
#include "fuzzers/intrinsics/CallForm.h"
#include "fuzzers/ir/Focusing.h"
#include "fuzzers/ir/IRGenerator.h"
#include "fuzzers/steering/Traits.h"
#include "target/arch/Architecture.h"
#include "target/ir/IRText.h"
#include "target/profile/Backend.h"
#include "target/profile/ProgramFilter.h"

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

#include <map>
#include <mutex>

namespace iselfuzz {

/// So many programs call the same intrinsics.
static constexpr unsigned ProgramsPerDraw = 24;

/// The first call of \p ID that a search finds. Most intrinsics have none under
/// a given set of features, and to learn that takes long.
static Expected<std::optional<LegalCall>>
firstLegalCall(const TargetSpec &Target, Intrinsic::ID ID, Worker &Host) {
  static std::mutex Lock;
  static std::map<std::pair<std::string, Intrinsic::ID>,
                  std::optional<LegalCall>>
      Known;
  std::pair Key(Target.TripleName + ' ' + Target.CPU + ' ' + Target.Features,
                ID);
  {
    std::lock_guard Guard(Lock);
    if (auto Earlier = Known.find(Key); Earlier != Known.end())
      return Earlier->second;
  }
  auto Found = findLegalCall(Target, ID, ID, std::nullopt, Host);
  std::lock_guard Guard(Lock);
  if (Found && !childrenAbandoned())
    Known[Key] = *Found;
  return Found;
}

/// An access to segments has seven intrinsics, by their number of fields. They
/// are together as likely as one other.
static Intrinsic::ID pickIntrinsic(ArrayRef<Intrinsic::ID> IDs,
                                   const TargetSpec &Target, Random &Rng) {
  constexpr double ChanceOfTuple = 1.0 / 7;
  const IntrinsicRules &Rules =
      architectureOf(Triple(Target.TripleName)).Intrinsics;
  while (true)
    if (Intrinsic::ID ID = Rng.pick(IDs);
        !Rules.TupleFields(Intrinsic::getBaseName(ID)) ||
        Rng.chance(ChanceOfTuple))
      return ID;
}

/// The one that \p Wanted names, or 0 if that is none of the target's own.
static Intrinsic::ID intrinsicNamed(const FocusWord &Wanted,
                                    ArrayRef<Intrinsic::ID> IDs) {
  const auto *Found = find_if(IDs, [&](Intrinsic::ID ID) {
    return Intrinsic::getBaseName(ID) == Wanted.Word;
  });
  return Found == IDs.end() ? Intrinsic::not_intrinsic : *Found;
}

/// A few calls, most of them on one type, as modules of \p Context. If
/// \p Wanted is one of the target's intrinsics, all are of that.
static Expected<std::vector<std::unique_ptr<Module>>>
drawModels(const TargetSpec &Target, uint64_t Seed, const FocusWord *Wanted,
           LLVMContext &Context, Worker &Host) {
  constexpr unsigned Enough = 2, MaxDraws = 24;
  std::vector<Intrinsic::ID> IDs = candidateIntrinsics(Target);
  if (Intrinsic::ID Named = Wanted ? intrinsicNamed(*Wanted, IDs) : 0)
    IDs = {Named};
  Random Rng(Seed);
  std::vector<std::unique_ptr<Module>> Models;
  for (unsigned Draw = 0;
       Draw < MaxDraws && Models.size() < Enough && !IDs.empty(); ++Draw) {
    Intrinsic::ID ID = pickIntrinsic(IDs, Target, Rng);
    std::optional<LegalCall> First, Varied;
    if (Error Failure = firstLegalCall(Target, ID, Host).moveInto(First))
      return Failure;
    if (!First)
      continue;
    if (Error Failure =
            findLegalCall(Target, ID, Seed, First->Form, Host).moveInto(Varied))
      return Failure;
    Models.push_back(
        cantFail(parseIR(Varied.value_or(*First).Text, "", Context, &Target)));
  }
  return Models;
}

/// Null if there is none. The parser replaces some by ordinary operations.
static const CallInst *targetCallOf(const Module &M) {
  for (const Function &F : M)
    if (F.isTargetIntrinsic() && !F.use_empty())
      return cast<CallInst>(F.user_back());
  return nullptr;
}

static IRKnobs knobsFor(ArrayRef<const CallInst *> Calls, Random &Rng) {
  IRKnobs Knobs{.Tiny = 0.9,
                .Large = 0,
                .NativeProgram = 1,
                .Idiom = 0.2,
                .TargetCall = Calls.empty() ? 0 : 0.5,
                .TargetCalls = Calls};
  Knobs.Operations = Rng.pick({1, 2, 2, 3, 3, 3, 4, 4, 6});
  Knobs.Masked = Knobs.SplatOperand = Knobs.Probed = 0.2;
  Knobs.KnownBitsOperands = 0.15;
  Knobs.Reuse = 0.2;
  Knobs.PoisonLane = 0;
  for (const CallInst *Call : Calls)
    if (any_of(Call->getFunctionType()->subtypes(),
               [](Type *Ty) { return Ty->isScalableTy(); }))
      Knobs.Scalable = 1;
  return Knobs;
}

/// Where the target has none that can be called, the programs are plain IR.
static Expected<std::vector<Program>>
generateWithIntrinsics(const GeneratorRequest &Request, Worker &Host) {
  const unsigned MaxDraws = Request.Holds.empty() ? 16 : 200;
  const TargetSpec &Target = Request.Target;
  ProgramFilter Allowed(Target.Limits);
  Random TuningRng(~Request.Seed);
  StringRef Tuning = pickTuning(Target, TuningRng);
  LLVMContext Context;
  std::vector<std::unique_ptr<Module>> Models;
  SmallVector<const CallInst *> Calls;
  const FocusWord *Wanted = nullptr;
  std::vector<Program> Programs;
  for (unsigned Index : seq(Request.Count)) {
    Random Rng(Random::deriveSeed(Request.Seed, Index));
    if (Index % ProgramsPerDraw == 0) {
      if (!Request.Holds.empty())
        Wanted = &Rng.pick(Request.Holds);
      if (Error Failure = drawModels(Target, Rng.next(), Wanted, Context, Host)
                              .moveInto(Models))
        return Failure;
      Calls.clear();
      for (const std::unique_ptr<Module> &Model : Models)
        if (const CallInst *Call = targetCallOf(*Model))
          Calls.push_back(Call);
    }
    for (unsigned Draw = 1; Draw <= MaxDraws; ++Draw) {
      IRKnobs Knobs = knobsFor(Calls, Rng);
      Knobs.aimAt(Target, Request.LLVMVersion);
      if (Wanted && !Wanted->Steps.empty()) {
        irgen::focusOn(Knobs, *Wanted, Rng);
        ++*Knobs.Operations;
      }
      Knobs.keepTo(Allowed);
      Knobs.Tuning = Tuning;
      Module M("", Context);
      setTarget(M, Target);
      generateFunction(M, Target.Semantics, Rng.next(), Knobs);
      if ((Calls.empty() || Draw == MaxDraws || targetCallOf(M)) &&
          Allowed.excess(M).empty() && (!Wanted || holdsAny(M, Wanted->Word))) {
        std::vector<std::string> Traits = traitsOf(M, Target.FeatureSet);
        Programs.push_back(
            {{CaseKind::IR, printCompactly(M)}, std::move(Traits)});
        break;
      }
    }
  }
  return Programs;
}

/// Most of the time goes to the search for calls, which few words need.
static Expected<bool> makes(const GeneratorRequest &Request, Worker &Host) {
  const FocusWord &Wanted = Request.Holds.front();
  Intrinsic::ID ID =
      intrinsicNamed(Wanted, candidateIntrinsics(Request.Target));
  if (!ID)
    return !Wanted.Steps.empty();
  auto Call = firstLegalCall(Request.Target, ID, Host);
  if (!Call)
    return Call.takeError();
  return *Call ? makesAFew<generateWithIntrinsics>(Request, Host) : false;
}

static std::vector<double> weigh(const TargetSpec &Target,
                                 unsigned LLVMVersion) {
  IRKnobs Knobs;
  Knobs.aimAt(Target, LLVMVersion);
  if (!Knobs.IsHosted || !Target.Limits.Only.empty())
    return {0};
  return {Target.Semantics.VScales.empty()
              ? architectureOf(Triple(Target.TripleName))
                    .Intrinsics.ShareWithoutScalable
              : 1};
}

extern constexpr Generator IntrinsicGenerator{
    .Name = "intrinsics",
    .Generate = generateWithIntrinsics,
    .Cost = 2,
    .Batch = ProgramsPerDraw,
    .StyleWeights = weigh,
    .Needs = "a target whose code one of iselfuzz's runners can run, and an "
             "LLVM no older than the linked one",
    .Makes = makes};

} // namespace iselfuzz
