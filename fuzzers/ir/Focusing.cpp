#include "fuzzers/ir/Focusing.h"

#include "fuzzers/focus/Computations.h"
#include "fuzzers/ir/IRGenerator.h"
#include "fuzzers/ir/Steps.h"
#include "support/Codec.h"
#include "target/profile/Backend.h"
#include "target/profile/ProgramFilter.h"

#include <map>
#include <mutex>

namespace iselfuzz::irgen {

namespace {
struct Step {
  enum Trait {
    Idiom = 1,
    Memory = 2,
    Vector = 4,
    Scalable = 8,
    Hosted = 16,
    Structure = 32
  };
  /// Null for a control structure, whose index is then that of the step.
  const Recipe *Operation;
  unsigned Traits;
};
} // namespace

static ArrayRef<Step> allSteps() {
  static const std::vector<Step> All = [] {
    std::vector<Step> Steps(StructureCount, {nullptr, Step::Structure});
    for (auto [Rows, Traits] :
         {std::pair<ArrayRef<Recipe>, unsigned>(basicOperations(), 0),
          {catalogueIntrinsics(), 0},
          {memoryOperations(), Step::Memory},
          {scalableOperations(), Step::Scalable | Step::Hosted},
          {hostedOperations(), Step::Memory | Step::Hosted},
          {integerIdioms(), Step::Idiom},
          {floatIdioms(), Step::Idiom},
          {vectorIdioms(), Step::Idiom},
          {memoryIdioms(), Step::Idiom | Step::Memory}})
      for (const Recipe &Row : Rows)
        Steps.push_back({&Row, Row.Subject.Form == TypeSet::Lanes::Vector
                                   ? Traits | Step::Vector
                                   : Traits});
    return Steps;
  }();
  return All;
}

//===-- Building a step -----------------------------------------------------//

static bool isPredicated(StringRef Word) { return Word.contains(".vp."); }
static bool isConstrained(StringRef Word) {
  return Word.contains(".constrained.") || Word == "llvm.set.rounding";
}

static void turnToward(IRKnobs &Knobs, StringRef Word, unsigned Index) {
  Knobs.FocusedWord = Word;
  Knobs.FocusedStep = Index;
  // No recipe makes these words, but a knob does.
  if (isPredicated(Word))
    Knobs.Predicated = Knobs.Vector = 1;
  if (isConstrained(Word))
    Knobs.Constrained = 1;
  if (Word == "llvm.threadlocal.address")
    Knobs.ThreadLocal = Knobs.Global = 1;
  if (Word == "globals")
    Knobs.Global = 0.8;
  if (allSteps()[Index].Traits & Step::Scalable)
    Knobs.Scalable = Knobs.Vector = 1;
  else if (vocabulary::namesType(Word) && Word.starts_with("v") &&
           Word != "vectors")
    Knobs.Scalable = 0;
}

void focusOn(IRKnobs &Knobs, const FocusWord &Wanted, Random &Rng) {
  turnToward(Knobs, Wanted.Word, Rng.pickWeighted(Wanted.Steps).Index);
}

/// A type of \p Set that goes by \p Word, or null.
static Type *pickNamedType(Draft &D, const TypeSet &Set, StringRef Word) {
  if (Type *Ty = vocabulary::typeNamed(Word, D.B.getContext())) {
    constexpr unsigned MaxBits = 4096;
    if (!Ty->isVectorTy() && D.Knobs.Vector > 0 &&
        (Set.Form == TypeSet::Lanes::Vector || D.Rng.chance(0.2)))
      Ty = FixedVectorType::get(
          Ty, D.Types.pickLaneCount(Ty->getScalarSizeInBits()));
    // A large type is rare anywhere else, but here it was asked for.
    unsigned Most = Set.CheapBits < Ints.CheapBits ? Set.CheapBits : MaxBits;
    return Set.admits(Ty) && Ty->getPrimitiveSizeInBits() <= Most ? Ty
                                                                  : nullptr;
  }
  constexpr unsigned Tries = 40;
  IRKnobs Odd = D.Knobs;
  Odd.NativeProgram = 0;
  Odd.Vector = 0.6;
  TypePicker OddTypes(D.module(), D.Semantics, Odd, D.Rng);
  for (unsigned Try = 0; Try != Tries; ++Try)
    if (Type *Ty = (Try < Tries / 4 ? D.Types : OddTypes).pick(Set);
        is_contained(wordsFor(Ty), Word))
      return Ty;
  return nullptr;
}

void emitFocusStep(Draft &D, unsigned Index, StringRef Word) {
  const Step &Chosen = allSteps()[Index];
  if (!Chosen.Operation)
    return emitStructure(D, Index, 1);
  TypeSet Set = Chosen.Operation->Subject;
  // Some words, such as shufflevector, are not made on scalable vectors.
  if (!(Chosen.Traits & Step::Scalable) && D.Rng.chance(0.25))
    Set = Set.fixed();
  if (!D.Types.mayPick(Set))
    return;
  Type *Subject =
      vocabulary::namesType(Word) ? pickNamedType(D, Set, Word) : nullptr;
  if (Value *Latest = D.latest(); !Subject && Latest &&
                                  D.Rng.chance(D.Knobs.Chain) &&
                                  D.Types.accepts(Set, Latest->getType()))
    Subject = Latest->getType();
  if (!Subject)
    Subject = D.Types.pick(Set);
  bool NearMiss = Chosen.Traits & Step::Idiom && D.Rng.chance(D.Knobs.NearMiss);
  D.tryWithinLimits(
      [&] { return emitOperation(D, *Chosen.Operation, Subject, NearMiss); });
}

static Focus without(unsigned Traits, Focus Wanted) {
  for (FocusWord &Each : Wanted)
    erase_if(Each.Steps, [&](FocusStep Next) {
      return allSteps()[Next.Index].Traits & Traits;
    });
  erase_if(Wanted, [](const FocusWord &Each) { return Each.Steps.empty(); });
  return Wanted;
}

Focus forScalarLoops(Focus Wanted) {
  erase_if(Wanted, [](const FocusWord &Each) {
    return isPredicated(Each.Word) || isConstrained(Each.Word);
  });
  return without(Step::Memory | Step::Vector | Step::Scalable | Step::Structure,
                 std::move(Wanted));
}

Focus forOneBlock(Focus Wanted) {
  return without(Step::Structure, std::move(Wanted));
}

//===-- Finding the steps ---------------------------------------------------//

/// False where a search would be in vain.
static bool mayBeMade(StringRef Word, const IRKnobs &Knobs) {
  if (isPredicated(Word) || isConstrained(Word))
    return Knobs.IsHosted && Word.count('.') > 1 &&
           (Word.starts_with("llvm.vp.") || Word.starts_with("llvm.set.") ||
            Word.starts_with("llvm.experimental."));
  return vocabulary::namesType(Word) ||
         any_of(operations(), [&](const Operation &Op) {
           return Op.IR && is_contained(vocabulary::ofOperation(Op.IR), Word);
         });
}

static std::vector<FocusStep> search(StringRef Word, const TargetSpec &Target,
                                     IRKnobs Knobs) {
  // A recipe may have twenty alternatives, but few words are that rare.
  constexpr unsigned MostPasses = 96, EnoughHits = 3;
  const unsigned LeastPasses = vocabulary::namesType(Word) ? 2 : 6;
  ProgramFilter Allowed(Target.Limits);
  Knobs.Operations = 1;
  // What is built around a step is no merit of the step.
  Knobs.Masked = Knobs.Probed = Knobs.NearMiss = Knobs.KnownBitsOperands = 0;
  Knobs.Piecewise = Knobs.SplatOperand = Knobs.ConstantOperand = 0;
  unsigned Lacking = (Knobs.IsHosted ? 0 : Step::Hosted) |
                     (Target.Semantics.VScales.empty() ? Step::Scalable : 0);
  LLVMContext Context;
  Module Blank("", Context);
  setTarget(Blank, Target);
  Random Rng(0);
  std::vector<unsigned> Hits(allSteps().size());
  unsigned Passes = 0, Total = 0;
  for (; Passes < (Total < EnoughHits ? MostPasses : LeastPasses); ++Passes)
    for (auto [Index, Each] : enumerate(allSteps())) {
      if (Each.Traits & Lacking ||
          (Each.Traits & Step::Idiom && Passes >= LeastPasses) ||
          (Each.Operation && Each.Operation->Since > Knobs.LLVMVersion))
        continue;
      IRKnobs Own = Knobs;
      turnToward(Own, Word, Index);
      Own.keepTo(Allowed);
      Module M("", Context);
      M.setTargetTriple(Blank.getTargetTriple());
      M.setDataLayout(Blank.getDataLayout());
      generateFunction(M, Target.Semantics, Rng.next(), Own);
      bool IsHit = holdsAny(M, Word.str()) && Allowed.excess(M).empty();
      Hits[Index] += IsHit;
      // What a structure encloses may be anything.
      Total += IsHit && (Each.Operation || 2 * Hits[Index] > Passes + 2);
    }

  std::vector<FocusStep> Steps;
  for (auto [Index, Each, Count] : enumerate(allSteps(), Hits))
    if (Each.Operation ? Count > 0 : 2 * Count > Passes)
      Steps.push_back(
          {static_cast<unsigned>(Index),
           Count * (Each.Operation ? Each.Operation->Weight : 5.0)});
  return Steps;
}

FocusWord findSteps(StringRef Word, const TargetSpec &Target,
                    unsigned LLVMVersion) {
  static std::mutex Lock;
  static std::map<std::string, std::vector<FocusStep>> Known;
  IRKnobs Knobs;
  Knobs.aimAt(Target, LLVMVersion);
  if (!mayBeMade(Word, Knobs))
    return {Word.str(), {}};
  std::string Key =
      toBytes(std::tuple(Word.str(), Target.TripleName, Target.Semantics,
                         Target.Limits, Knobs.IsHosted, Knobs.LLVMVersion));
  std::lock_guard Guard(Lock);
  auto [Entry, IsNew] = Known.try_emplace(Key);
  if (IsNew)
    Entry->second = search(Word, Target, Knobs);
  return {Word.str(), Entry->second};
}

} // namespace iselfuzz::irgen
