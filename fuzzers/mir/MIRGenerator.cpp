// Generates generic MIR. See docs/internals/generators.md.

#include "fuzzers/Batches.h"
#include "fuzzers/Generator.h"
#include "fuzzers/focus/Computations.h"
#include "fuzzers/mir/RandomBody.h"
#include "target/arch/Architecture.h"
#include "target/compile/SelectorSupport.h"
#include "target/edit/MIRScaling.h"
#include "target/versions/Meanings.h"

#include "llvm/CodeGen/LowLevelTypeUtils.h"

namespace iselfuzz {
namespace {

/// Draws the programs of one request, inside the worker.
class ProgramDrawer {
public:
  ProgramDrawer(MIRTarget &Target, const Steering &Steer, unsigned LLVMVersion)
      : Target(Target), Steer(Steer), Choose(Target, Steer, LLVMVersion),
        LLVMVersion(LLVMVersion) {}

  /// It holds one of \p Words, if there are any. Its text is empty if it
  /// cannot.
  Expected<Program> draw(uint64_t Seed, ArrayRef<std::string> Words);

private:
  struct Signature {
    FunctionType *IRType = nullptr;
    LLT Returned;
    /// One for each type that not every target passes in a register.
    std::vector<std::string> Traits;
  };

  Type *irType(Random &Rng, LLT Ty);
  LLT drawPassedType(Random &Rng, StringRef Role, LLT Theme, Signature &Drawn);
  Signature drawSignature(Random &Rng, LLT Theme);
  std::optional<Program> tryToDraw(Random &Rng, bool StartsOdd, bool Scales,
                                   const std::string &Word);

  MIRTarget &Target;
  const Steering &Steer;
  Chooser Choose;
  unsigned LLVMVersion;
  LLVMContext Context;
};

} // namespace

Type *ProgramDrawer::irType(Random &Rng, LLT Ty) {
  if (!Ty.isValid())
    return Type::getVoidTy(Context);
  LLT Element = Ty.getScalarType();
  Type *Lane = Type::getIntNTy(Context, widthOf(Ty));
  if (Element.isPointer())
    Lane = PointerType::get(Context, Element.getAddressSpace());
  else if ((widthOf(Ty) == 32 || widthOf(Ty) == 64) && Rng.chance(0.2) &&
           Target.Allowed.hasFloats())
    Lane = Type::getFloatingPointTy(Context, getFltSemanticForLLT(Element));
  return Ty.isVector() ? FixedVectorType::get(Lane, lanesOf(Ty)) : Lane;
}

/// Small enough for registers, so that the case stays one that can be called.
static bool isPassable(const MIRTarget &Target, LLT Ty) {
  if (Ty.isPointerOrPointerVector())
    return Ty.isPointer() && Target.isIntegral(Ty);
  return bitsOf(Ty) <= 128 && lanesOf(Ty) <= 16;
}

LLT ProgramDrawer::drawPassedType(Random &Rng, StringRef Role, LLT Theme,
                                  Signature &Drawn) {
  LLT Ty = Rng.chance(0.15) ? Rng.pick(Target.Pointers) : Theme;
  if (isPlainType(Target, Ty))
    return Ty;
  if (Rng.chance(Ty.isPointer() ? 1 : 0.35) && isPassable(Target, Ty))
    if (std::string Trait = Choose.trait(Role, Ty); Choose.allows(Rng, Trait)) {
      Drawn.Traits.push_back(std::move(Trait));
      return Ty;
    }
  return Rng.pick({Target.Word, LLT::scalar(32)});
}

ProgramDrawer::Signature ProgramDrawer::drawSignature(Random &Rng, LLT Theme) {
  Signature Drawn;
  SmallVector<Type *> Parameters(2, PointerType::get(Context, 0));
  for (unsigned Extra = Rng.below(3); Extra > 0; --Extra)
    Parameters.push_back(
        irType(Rng, drawPassedType(Rng, "parameter", Theme, Drawn)));
  if (Rng.chance(0.3))
    Drawn.Returned = drawPassedType(Rng, "return", Theme, Drawn);
  Drawn.IRType = FunctionType::get(irType(Rng, Drawn.Returned), Parameters,
                                   /*isVarArg=*/false);
  return Drawn;
}

/// Whether \p Word comes about only when a case is made scalable.
static bool needsScaling(StringRef Word) {
  return operationNamed(Word).isIn(Family::Scalable);
}

std::optional<Program> ProgramDrawer::tryToDraw(Random &Rng, bool StartsOdd,
                                                bool Scales,
                                                const std::string &Word) {
  LLT Theme = Choose.type(Rng);
  // The profile may leave no odd type.
  for (unsigned Try = 0; StartsOdd && !isOddType(Theme) && Try < 40; ++Try)
    Theme = Choose.type(Rng);
  if (Scales) {
    unsigned Width = Rng.pick({8, 16, 32, 32, 64});
    Theme = vectorOf(std::max(Rng.pick({64U, 128U, 128U, 256U}) / Width, 2U),
                     LLT::scalar(Width));
  }
  std::optional<TypedOpcode> Required;
  if (!Word.empty() && !needsScaling(Word)) {
    Required = Choose.instructionFor(Rng, Word, Theme);
    if (!Required)
      return std::nullopt;
    Theme = Required->Main;
  }
  Signature Drawn = drawSignature(Rng, Scales ? Target.Word : Theme);
  CaseFunction Case(Target, Drawn.IRType);
  if (!Case.enter())
    return std::nullopt;

  RandomBody Contents(Case, Choose, Rng.next(), LLVMVersion);
  unsigned Steps = Rng.pick({1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 6, 10});
  if (!Case.leave(Contents.fill(Steps, Theme, Drawn.Returned, Required)) ||
      !Case.isWithinLimits())
    return std::nullopt;
  if (Scales) {
    if (!makeScalable(Case.Builder.getMF()) || !Case.passesVerifier())
      return std::nullopt;
    Contents.Traits = traitsOf(Case.Builder.getMF(), Target.Spec.FeatureSet);
  }
  if (!Word.empty() && !holdsAny(computationsOf(Case.Builder.getMF()), Word))
    return std::nullopt;
  append_range(Contents.Traits, Drawn.Traits);
  sort(Contents.Traits);
  Contents.Traits.erase(unique(Contents.Traits), Contents.Traits.end());
  // Call lowering may botch an unusual type. The IR generator finds that.
  if (!Drawn.Traits.empty() && !Case.passesVerifier())
    return std::nullopt;

  MIRStart Start =
      Rng.pick({MIRStart::AfterTranslator, MIRStart::BeforeLegalizer});
  return Program{{CaseKind::MIR, Case.print(Start)},
                 std::move(Contents.Traits),
                 Case.hasOddType()};
}

Expected<Program> ProgramDrawer::draw(uint64_t Seed,
                                      ArrayRef<std::string> Words) {
  constexpr unsigned Tries = 200, ScreenedTries = 8;
  Random Rng(Seed);
  std::string Word = Words.empty() ? "" : Rng.pick(Words);
  // Steering alone would drift away from odd types, which fail more often.
  bool StartsOdd = Rng.chance(0.4);
  // Each choice may be fairly safe, and all of them together hopeless. The
  // programs that are not screened for that keep long chains in play.
  bool IsScreened = Rng.chance(0.75) && Steer != Steering();
  bool Scales = !Target.Spec.Semantics.VScales.empty() &&
                Target.Allowed.hasEverything() &&
                LLVMVersion >= LLVM_VERSION_MAJOR &&
                readsScalableMIR(LLVM_VERSION_MAJOR) &&
                (needsScaling(Word) ||
                 Rng.chance(architectureOf(Target.Machine->getTargetTriple())
                                .Vectors.ShareOfMIR));
  if (!Word.empty() &&
      (needsScaling(Word) ? !Scales : !Choose.instructionFor(Rng, Word)))
    return Program();
  std::optional<Program> Best;
  double BestChance = -1;
  for (unsigned Try = 0; Try < (Best ? ScreenedTries : Tries); ++Try) {
    std::optional<Program> Drawn =
        tryToDraw(Rng, StartsOdd,
                  Scales && (Try < Tries / 2 || needsScaling(Word)), Word);
    if (!Drawn)
      continue;
    double Chance = IsScreened ? Steer.survivalChance(Drawn->Traits) : 1;
    if (Rng.chance(Chance))
      return std::move(*Drawn);
    if (Chance > BestChance) {
      Best = std::move(Drawn);
      BestChance = Chance;
    }
  }
  // Only a success can cure a model that is too gloomy.
  if (Best)
    return std::move(*Best);
  if (!Word.empty())
    return Program();
  return createStringError("cannot generate MIR for " + Target.Spec.label() +
                           ": GlobalISel lowers no function's signature there" +
                           (Target.Allowed.hasEverything()
                                ? ""
                                : ", or its profile leaves out too much"));
}

namespace {
struct DrawRequest {
  TargetSpec Target;
  std::string EncodedSteering;
  unsigned LLVMVersion;
  std::vector<std::string> Words;
  /// One for each program.
  std::vector<uint64_t> Seeds;
};
} // namespace

static Expected<std::vector<Program>> drawPrograms(const DrawRequest &Request) {
  // However sure the model is, one program in so many ignores it.
  constexpr unsigned UnsteeredEvery = 16;
  MIRTarget &Target = MIRTarget::get(Request.Target);
  Steering Learnt = Steering::decode(Request.EncodedSteering), Blank;
  ProgramDrawer Steered(Target, Learnt, Request.LLVMVersion),
      Unsteered(Target, Blank, Request.LLVMVersion);
  std::vector<Program> Programs;
  for (uint64_t Seed : Request.Seeds) {
    ProgramDrawer &Drawer = Seed % UnsteeredEvery == 0 ? Unsteered : Steered;
    if (Error Failure =
            Drawer.draw(Seed, Request.Words).moveInto(Programs.emplace_back()))
      return Failure;
  }
  erase_if(Programs,
           [](const Program &Each) { return Each.Case.Text.empty(); });
  return Programs;
}
static const Job DrawPrograms("generate-mir", drawPrograms);

/// A program on which the target's call lowering dies is left out, so there may
/// be fewer than were asked for.
static Expected<std::vector<Program>>
generateMIR(const GeneratorRequest &Request, Worker &Host) {
  constexpr unsigned ProgramsPerJob = 256;
  Expected<std::string> Lack =
      whyNoSelector(Request.Target, Selector::GlobalISel, Host);
  if (!Lack)
    return Lack.takeError();
  if (!Lack->empty())
    return createStringError("cannot generate MIR: " + *Lack);
  if (!takesMIR(Request.Target))
    return createStringError("cannot generate MIR: the profile of " +
                             Request.Target.Name + " leaves it out");
  std::vector<Program> Programs;
  std::vector<uint64_t> Seeds(Request.Count);
  for (auto [Index, Seed] : enumerate(Seeds))
    Seed = Random::deriveSeed(Request.Seed, Index);
  std::string Steer = Request.Steer ? Request.Steer->encode() : "";
  auto Draw = [&](ArrayRef<uint64_t> Batch) -> Error {
    auto Drawn = Host.run(DrawPrograms,
                          {Request.Target, Steer, Request.LLVMVersion,
                           wordsOf(Request.Holds), Batch},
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

extern constexpr Generator MIRGenerator{
    .Name = "mir",
    .Generate = generateMIR,
    .Mutates = CaseKind::MIR,
    .StyleWeights =
        [](const TargetSpec &Target, unsigned) {
          return std::vector{takesMIR(Target) ? 1.0 : 0.0};
        },
    .Makes = makesAFew<generateMIR>};

} // namespace iselfuzz
