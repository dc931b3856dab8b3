// Calls that the reference has no model of. Each is compiled alone and run on
// the operands at hand, while the program around it is still interpreted.

#include "oracles/interp/Machine.h"
#include "support/Random.h"
#include "support/compat/IR.h"
#include "target/arch/Architecture.h"
#include "target/exec/Arena.h"
#include "target/ops/Operation.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Support/Regex.h"

namespace iselfuzz {

bool isInexactLibraryFunction(StringRef Name) {
  auto IsInexact = [](StringRef Stem) {
    return operationNamed("llvm." + Stem.str()).isIn(Family::Inexact) &&
           Stem != "powi" && Stem != "sincos";
  };
  return IsInexact(Name) || ((Name.ends_with("f") || Name.ends_with("l")) &&
                             IsInexact(Name.drop_back()));
}

static bool holdsPointer(Type *Ty) {
  return Ty->isPointerTy() || any_of(Ty->subtypes(), holdsPointer);
}

static bool isMathFunction(const Function &Callee) {
  StringRef Name = Callee.isIntrinsic()
                       ? Intrinsic::getBaseName(Callee.getIntrinsicID())
                       : Callee.getName();
  return Name.consume_front("llvm.experimental.constrained.") ||
                 Name.consume_front("llvm.")
             ? operationNamed("llvm." + Name.str()).isIn(Family::Inexact)
             : isInexactLibraryFunction(Name) &&
                   all_of(Callee.getFunctionType()->subtypes(),
                          std::mem_fn(&Type::isFloatingPointTy));
}

bool isLoneCall(const CallBase &Site) {
  if (Site.isInlineAsm())
    return isa<CallInst>(Site) && isPureAssembly(Site);
  const Function *Callee = Site.getCalledFunction();
  if (!Callee || !Callee->isDeclaration() || !isa<CallInst>(Site) ||
      holdsPointer(Site.getType()) || Callee->isVarArg())
    return false;
  if (!Callee->isTargetIntrinsic())
    return isMathFunction(*Callee);
  unsigned Pointers = 0;
  bool HasVector = false;
  for (Type *Ty : Site.getFunctionType()->subtypes()) {
    // Not a target's own type, such as x86_amx or LLVM 19's x86_mmx.
    bool IsOrdinary = Ty->isVoidTy() || Ty->isIntOrIntVectorTy() ||
                      Ty->isFPOrFPVectorTy() || Ty->isPointerTy() ||
                      (Ty->isAggregateType() && Ty->isSized()) ||
                      isVectorTuple(Ty);
    if (!IsOrdinary ||
        (holdsPointer(Ty) && Ty != PointerType::getUnqual(Ty->getContext())))
      return false;
    Pointers += Ty->isPointerTy();
    HasVector |= Ty->isVectorTy() || Ty->isStructTy() || isVectorTuple(Ty);
  }
  MemoryEffects Effects = Callee->getMemoryEffects();
  if (Effects.doesNotAccessMemory())
    return !Pointers && !Site.getType()->isVoidTy();
  // State of the processor's own, such as a fault mask, counts as memory that
  // nothing else reaches. Without a vector, it is likely all that is accessed.
  return Pointers == 1 && HasVector && Effects != MemoryEffects::unknown() &&
         Effects.getModRef(IRMemLocation::InaccessibleMem) ==
             Effects.getModRef(IRMemLocation::Other);
}

namespace interp {

/// Whether no folding can make a constant of \p V. LLVM computes a function of
/// a constant itself, and its last digits are then not the library's.
static bool surelyVaries(const Value &V, unsigned Depth = 0) {
  const auto *I = dyn_cast<Instruction>(&V);
  constexpr unsigned MaxDepth = 6;
  if (!I || Depth == MaxDepth)
    return isa<Argument>(V);
  if (const auto *Load = dyn_cast<LoadInst>(I))
    return isa<Argument>(getUnderlyingObject(Load->getPointerOperand())) &&
           I->getParent()->isEntryBlock() &&
           none_of(make_range(I->getParent()->begin(), I->getIterator()),
                   std::mem_fn(&Instruction::mayWriteToMemory));
  bool KeepsVarying =
      isa<UnaryOperator, BinaryOperator, FPExtInst, FPTruncInst>(I) ||
      (isa<CallBase>(I) && isLoneCall(cast<CallBase>(*I)));
  return KeepsVarying && I->getType()->isFPOrFPVectorTy() &&
         !(isa<FPMathOperator>(I) && I->getFastMathFlags().any()) &&
         any_of(I->operand_values(), [&](const Value *Operand) {
           return surelyVaries(*Operand, Depth + 1);
         });
}

/// Whether \p V comes from memory, a parameter or a loop, and so is no constant
/// to a selector.
static bool isComputedLate(const Value *V, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 6;
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || Depth == MaxDepth)
    return isa<Argument>(V);
  if (isa<PHINode>(I))
    return !all_of(I->operand_values(), IsaPred<Constant>);
  return isa<LoadInst>(I) ||
         any_of(I->operand_values(), [&](const Value *Each) {
           return isComputedLate(Each, Depth + 1);
         });
}

/// Nothing in LLVM's IR folds a nobuiltin call. A selector may fold one of an
/// intrinsic, as GlobalISel does with log2.
static bool mayBeFolded(const CallBase &Site) {
  if (Site.isNoBuiltin() &&
      (!isa<IntrinsicInst>(Site) || isComputedLate(&Site)))
    return false;
  return none_of(Site.args(),
                 [](const Use &Operand) { return surelyVaries(*Operand); });
}

static bool callsTargetIntrinsic(const CallBase &Site) {
  return !Site.isInlineAsm() && Site.getCalledFunction()->isTargetIntrinsic();
}

/// One call, on one set of operands. Bits of those that are not known are
/// filled in several ways, and what then differs in the outcome is not known.
class Machine::LoneCall {
public:
  LoneCall(Machine &Owner, const CallBase &Site, Operands Args)
      : Owner(Owner), Run(Owner.Run), Site(Site), Args(Args),
        Ty(Owner.typeOf(Site)), Types(laneTypes(Ty)),
        Rules(architectureOf(Triple(Owner.M.getTargetTriple())).Intrinsics),
        Pointer(find_if(
            Args, [](const RefValue &Arg) { return Arg.Ty->isPointerTy(); })) {}

  RefValue answer();

private:
  using Question = Surroundings::Question;
  using Answer = Surroundings::Answer;
  using Voter = Surroundings::Voter;
  /// Rising and Falling give two operands opposite extremes.
  enum Filling {
    Zeros,
    Ones,
    Least,
    Greatest,
    Noise,
    Small,
    Rising,
    Falling,
    FirstCopy
  };

  bool isPassThrough(const RefValue &Arg) const {
    return &Arg == Args.begin() && HasPassThrough;
  }
  unsigned countFillings() const;
  /// For lane \p Index of an operand that has \p Rank inexact ones before it.
  APInt garbage(unsigned Way, Type *LaneTy, size_t Index, unsigned Rank) const;
  Question question(unsigned Way, bool OtherIsland = false) const;
  std::vector<Answer> ask(Voter Asked, ArrayRef<Question> Questions);
  bool findOpenBits(ArrayRef<Question> Questions);
  void openWindow(int64_t Low, int64_t High);
  bool agree(const Answer &A, const Answer &B) const;
  bool staysInWindow(const Question &Asked, const Answer &Given) const;
  /// The answers, or none if the call reaches outside the window.
  std::vector<Answer> vote(ArrayRef<Question> Questions);
  RefValue resultOf(ArrayRef<Answer> Answers) const;
  void writeWindow(ArrayRef<Question> Questions, ArrayRef<Answer> Answers);
  Lane pointerAt(int64_t Offset) const;

  Machine &Owner;
  RunState &Run;
  const CallBase &Site;
  const Operands Args;
  Type *const Ty;
  const SmallVector<Type *> Types;
  const IntrinsicRules &Rules;
  const bool HasPassThrough = Rules.HasPassThrough(Site);
  /// Args.end() if the call accesses no memory.
  const RefValue *const Pointer;

  /// For each lane of the result, the bits that the call does not define.
  IntrinsicRules::Lanes Open;
  /// The bytes around the pointer that the island has a copy of, how far from
  /// the pointer they start, and where in the island the pointer leads.
  Cells Window;
  int64_t WindowStart = 0;
  uint64_t Anchor = 0;
};

static bool isExact(const RefValue &Value) {
  return all_of(Value.Lanes, std::mem_fn(&Lane::isExact));
}

unsigned Machine::LoneCall::countFillings() const {
  unsigned Count =
      all_of(Window,
             [](const Cell &Byte) { return !Byte.Unspecified && !Byte.Poison; })
          ? 1
          : Noise + 1;
  for (const RefValue &Arg : Args)
    if (&Arg != Pointer && !isExact(Arg))
      Count = std::max<unsigned>(
          Count, isPassThrough(Arg) ? Ones + 1 : FirstCopy + Args.size());
  return Count;
}

APInt Machine::LoneCall::garbage(unsigned Way, Type *LaneTy, size_t Index,
                                 unsigned Rank) const {
  unsigned Width = LaneTy->getScalarSizeInBits();
  if (Way == Rising || Way == Falling)
    Way = (Way + Rank) % 2 ? Least : Greatest;
  if (LaneTy->isFloatingPointTy() && (Way == Least || Way == Greatest))
    return APFloat::getInf(LaneTy->getFltSemantics(), Way == Least)
        .bitcastToAPInt();
  switch (Way) {
  case Zeros:
    return APInt::getZero(Width);
  case Ones:
    return APInt::getAllOnes(Width);
  case Least:
    return APInt::getSignedMinValue(Width);
  case Greatest:
    return APInt::getSignedMaxValue(Width);
  case Noise:
    return Random(Index + (uint64_t{Rank} << 32)).bits(Width);
  case Small:
    return APInt(64, 1 + (Index + Rank) % 7).zextOrTrunc(Width);
  default:
    // A register that holds garbage may be the one that holds another operand.
    ArrayRef<Lane> Other = Args[Way - FirstCopy].Lanes;
    return Other[Index % Other.size()].Bits.zextOrTrunc(Width);
  }
}

Surroundings::Question Machine::LoneCall::question(unsigned Way,
                                                   bool OtherIsland) const {
  Question Made;
  unsigned Rank = 0;
  for (const RefValue &Arg : Args) {
    for (auto [Index, Each, LaneTy] :
         enumerate(Made.Operands.emplace_back(Arg).Lanes, laneTypes(Arg.Ty)))
      if (&Arg == Pointer)
        Each = Lane::exactly(APInt(Each.width(), arena::Island + Anchor));
      else if (!Each.isExact())
        Each = Lane::exactly(Each.umin() | (garbage(Way, LaneTy, Index, Rank) &
                                            Each.Unspecified));
    Rank += &Arg != Pointer && !isExact(Arg);
  }
  if (Pointer == Args.end())
    return Made;
  Made.Island.resize(arena::IslandSize);
  for (auto [Index, Byte] : enumerate(Made.Island))
    Byte = (Index * 37 + Index / 256) ^ (OtherIsland ? 0xff : 0);
  for (auto [Index, Byte] : enumerate(Window)) {
    uint8_t Free = Byte.Unspecified | Byte.Poison;
    Made.Island[Anchor + WindowStart + Index] =
        (Byte.Bits & ~Free) |
        (Free ? garbage(Way, Type::getInt8Ty(Site.getContext()), Index, Rank)
                        .getZExtValue() &
                    Free
              : 0);
  }
  return Made;
}

/// Fewer answers than questions mean a fault.
std::vector<Surroundings::Answer>
Machine::LoneCall::ask(Voter Asked, ArrayRef<Question> Questions) {
  constexpr uint64_t WorkOfARun = 512;
  Run.spend(WorkOfARun * Questions.size());
  auto Answers =
      Owner.Options.Outside->ask(Site, Owner.VScale, Asked, Questions);
  if (Answers)
    return std::move(*Answers);
  Run.unsupported(Site.getCalledOperand()->getName() +
                  " alone: " + toString(Answers.takeError()));
  return {};
}

bool Machine::LoneCall::findOpenBits(ArrayRef<Question> Questions) {
  Open.clear();
  for (Type *LaneTy : Types)
    Open.emplace_back(LaneTy->getScalarSizeInBits(), 0);
  return !callsTargetIntrinsic(Site) ||
         all_of(Questions, [&](const Question &Asked) {
           SmallVector<IntrinsicRules::Lanes> Bits;
           for (const RefValue &Operand : Asked.Operands)
             append_range(Bits.emplace_back(),
                          map_range(Operand.Lanes, std::mem_fn(&Lane::Bits)));
           return Rules.FindOpenBits(Site, Bits, Open);
         });
}

Lane Machine::LoneCall::pointerAt(int64_t Offset) const {
  return Owner.Mem.advance(
      Pointer->Lanes[0], Lane::exactly(APInt(Owner.Layout.getIndexSizeInBits(0),
                                             Offset, /*isSigned=*/true)));
}

/// Takes in as much of the pointer's object as lies from \p Low up to \p High.
void Machine::LoneCall::openWindow(int64_t Low, int64_t High) {
  Lane Resolved = Owner.Mem.resolve(Pointer->Lanes[0]);
  if (!Owner.Mem.isInBounds(Resolved)) {
    // This says what is wrong with it.
    Owner.Mem.read(1, Resolved, 0, &Site);
    return;
  }
  // A store of the bytes that are there already would go unnoticed, and fault.
  if (Site.mayWriteToMemory() && Owner.Mem.objectOf(Resolved).IsConstant)
    return Run.undefined("write to a constant");
  int64_t Offset = Resolved.Origin.Offset;
  WindowStart = std::max(Low, -Offset);
  High = std::min<int64_t>(High, Owner.Mem.objectOf(Resolved).Size - Offset);
  Window = Owner.Mem.read(High - WindowStart, pointerAt(WindowStart), 0, &Site);
  constexpr unsigned AlignmentBits = 8;
  Anchor = arena::IslandSize / 2 +
           Resolved.umax().extractBitsAsZExtValue(AlignmentBits, 0);
}

static bool isNaN(const APInt &Bits, Type *Ty) {
  return Ty->isFloatingPointTy() &&
         APFloat(Ty->getFltSemantics(), Bits).isNaN();
}

/// Whether two runs on the same operands and window give the same.
bool Machine::LoneCall::agree(const Answer &A, const Answer &B) const {
  for (auto [First, Second, Free, LaneTy] :
       zip_equal(A.Lanes, B.Lanes, Open, Types))
    if (!(First ^ Second).isSubsetOf(Free) &&
        !(isNaN(First, LaneTy) && isNaN(Second, LaneTy)))
      return false;
  return Window.empty() ||
         ArrayRef(A.Island).slice(Anchor + WindowStart, Window.size()) ==
             ArrayRef(B.Island).slice(Anchor + WindowStart, Window.size());
}

bool Machine::LoneCall::staysInWindow(const Question &Asked,
                                      const Answer &Given) const {
  ArrayRef<uint8_t> Before = Asked.Island, After = Given.Island;
  size_t Start = Anchor + WindowStart, End = Start + Window.size();
  return Before.take_front(Start) == After.take_front(Start) &&
         Before.drop_front(End) == After.drop_front(End);
}

std::vector<Surroundings::Answer>
Machine::LoneCall::vote(ArrayRef<Question> Questions) {
  std::vector<Answer> Answers = ask(Voter::Unoptimized, Questions);
  if (Answers.size() != Questions.size()) {
    // A fault costs the runner its life, so the search for inputs must count
    // it.
    constexpr uint64_t StepsOfAFault = 10'000;
    Owner.Steps += StepsOfAFault;
    Run.undefined(Pointer == Args.end() ? "an intrinsic faults"
                                        : "access out of bounds");
    return {};
  }
  // The second opinion has other bytes outside the window, which must not show.
  Question Again = question(Zeros, /*OtherIsland=*/true);
  if (Pointer != Args.end()) {
    std::vector<Answer> Moved = ask(Voter::Unoptimized, Again);
    if (Moved.empty() || !agree(Answers[0], Moved[0]) ||
        !staysInWindow(Again, Moved[0]) ||
        !all_of(seq(Answers.size()), [&](size_t Index) {
          return staysInWindow(Questions[Index], Answers[Index]);
        }))
      return {};
  }
  std::vector<Answer> Optimized = ask(Voter::Optimized, Again);
  if (Run.stopped() || (!Optimized.empty() && agree(Answers[0], Optimized[0])))
    return Answers;
  if (Site.isInlineAsm()) {
    Run.unsupported("inline assembly that reads its result's register");
    return {};
  }
  std::vector<Answer> Third = ask(Voter::GlobalISel, Again);
  if (!Third.empty() && agree(Answers[0], Third[0]))
    return Answers;
  if (!Third.empty() && !Optimized.empty() && agree(Optimized[0], Third[0]))
    if (Answers = ask(Voter::Optimized, Questions);
        Answers.size() == Questions.size())
      return Answers;
  Run.unsupported(Site.getCalledOperand()->getName() +
                  " alone: the levels and selectors all disagree on it");
  return {};
}

/// The lanes of \p Operand that the intrinsic \p Name searches for a match, to
/// compute lane \p Index. No filling is likely to hit the value that matches.
static ArrayRef<Lane> searchedLanes(StringRef Name, ArrayRef<Lane> Operand,
                                    size_t Index) {
  static const Regex SearchesEarlier("x86.avx512.conflict|sve.histcnt");
  static const Regex SearchesAll(
      "sse42.pcmp[ei]str|sve.(n?match|histseg)|s390.v(fae|strc|strs)");
  if (SearchesEarlier.match(Name))
    return Operand.take_front(Index + 1);
  return SearchesAll.match(Name) ? Operand : ArrayRef<Lane>();
}

RefValue Machine::LoneCall::resultOf(ArrayRef<Answer> Answers) const {
  RefValue Result{Ty, {}};
  StringRef Name = Site.getCalledOperand()->getName();
  bool GivesMask = Name.contains(".cmp.");
  for (auto [Index, LaneTy] : enumerate(Types)) {
    const APInt &Bits = Answers[0].Lanes[Index];
    bool IsLost =
        Open[Index].isAllOnes() || any_of(Answers, [&](const Answer &Other) {
          return !(Other.Lanes[Index] ^ Bits).isSubsetOf(Open[Index]);
        });
    // LLVM may take poison in a lane to spoil that lane, whatever the machine
    // does. A lane or an integer that is not known may be an index, of which a
    // few fillings tell nothing. An undef operand is one that the call is meant
    // to ignore.
    for (auto [Arg, Operand] : zip(Args, Site.args())) {
      if (isPassThrough(Arg) || &Arg == Pointer)
        continue;
      // Only a mask or a length can keep an unknown lane out of the others.
      if (Arg.Lanes.size() != Types.size() && !Arg.Ty->isIntegerTy()) {
        IsLost |= !isExact(Arg) && !Operand->getType()->isScalableTy() &&
                  !isa<UndefValue>(Operand);
        continue;
      }
      const Lane &Given = Arg.Lanes[Index % Arg.Lanes.size()];
      IsLost |= Given.Poison || (!Given.isExact() && !isa<UndefValue>(Operand));
      IsLost = IsLost ||
               (!isExact(Arg) && !all_of(searchedLanes(Name, Arg.Lanes, Index),
                                         std::mem_fn(&Lane::isExact)));
    }
    if (IsLost)
      Result.Lanes.push_back(Run.perhapsPoison(Bits.getBitWidth()));
    // Operands may be swapped, which picks another NaN.
    else if (isNaN(Bits, LaneTy) && !(GivesMask && Bits.isAllOnes()))
      Result.Lanes.push_back(anyNaN(LaneTy->getFltSemantics()));
    else
      Result.Lanes.push_back(Lane::partly(Bits, Open[Index]));
  }
  return Result;
}

void Machine::LoneCall::writeWindow(ArrayRef<Question> Questions,
                                    ArrayRef<Answer> Answers) {
  Cell Unknown = Cell::undef();
  if (any_of(Args,
             [](const RefValue &Arg) {
               return any_of(Arg.Lanes, std::mem_fn(&Lane::Poison));
             }) &&
      Site.mayWriteToMemory())
    Unknown.Poison = Run.perhapsPoison(8).Unspecified.getZExtValue();
  for (size_t Index : seq(Window.size())) {
    size_t At = Anchor + WindowStart + Index;
    bool IsKept = true, IsKnown = true;
    for (auto [Asked, Given] : zip_equal(Questions, Answers)) {
      IsKept &= Given.Island[At] == Asked.Island[At];
      IsKnown &= Given.Island[At] == Answers[0].Island[At];
    }
    if (!IsKept)
      Owner.Mem.write(
          IsKnown ? Cell{.Bits = Answers[0].Island[At], .From = Cell::Plain}
                  : Unknown,
          pointerAt(WindowStart + Index), 0, &Site);
  }
}

RefValue Machine::LoneCall::answer() {
  // First the bytes that a plain access would reach, then a strided one's.
  constexpr int64_t FarReach = 2048;
  int64_t Plain = Ty->isVoidTy() ? 0 : Owner.Layout.getTypeStoreSize(Ty);
  for (const RefValue &Arg : Args)
    if (Ty->isVoidTy() && !Arg.Ty->isIntOrPtrTy())
      Plain += Owner.Layout.getTypeStoreSize(Arg.Ty);
  for (auto [Low, High] :
       {std::pair<int64_t, int64_t>(0, std::min(Plain, FarReach)),
        {-FarReach, FarReach}}) {
    if (Pointer != Args.end())
      openWindow(Low, High);
    if (Run.stopped())
      return {};
    std::vector<Question> Questions;
    for (unsigned Way : seq(countFillings()))
      Questions.push_back(question(Way));
    if (!findOpenBits(Questions)) {
      Run.unsupported(Intrinsic::getBaseName(Site.getIntrinsicID()));
      return {};
    }
    std::vector<Answer> Answers = vote(Questions);
    if (Run.stopped())
      return {};
    if (!Answers.empty()) {
      writeWindow(Questions, Answers);
      return resultOf(Answers);
    }
  }
  Run.undefined("access out of bounds");
  return {};
}

RefValue Machine::askMachine(const CallBase &Site, Operands Args) {
  if (!Options.Outside || !isLoneCall(Site) ||
      Rounding != RoundingMode::NearestTiesToEven) {
    if (Intrinsic::ID ID = Site.getIntrinsicID())
      Run.unsupported(Intrinsic::getBaseName(ID));
    else if (Site.isInlineAsm())
      Run.unsupported("inline assembly");
    else
      Run.unsupported("call of @" + Site.getCalledOperand()->getName());
    return {};
  }
  Type *Ty = typeOf(Site);
  FastMathFlags Flags = Top->Floats.Flags;
  if (isa<FPMathOperator>(Site))
    Flags |= Site.getFastMathFlags();
  const IntrinsicRules &Rules =
      architectureOf(Triple(M.getTargetTriple())).Intrinsics;
  bool IsMath = !Site.isInlineAsm() && !callsTargetIntrinsic(Site);
  // Only a constrained call keeps its place among changes of the rounding mode.
  bool MayRoundOtherwise = M.getFunction("llvm.set.rounding") &&
                           !isa<ConstrainedFPIntrinsic>(Site) &&
                           any_of(Site.getFunctionType()->subtypes(),
                                  std::mem_fn(&Type::isFPOrFPVectorTy)) &&
                           (IsMath || !Site.mayReadOrWriteMemory());
  // These let LLVM make something else of the call, or of what it is given.
  bool IsLoose =
      MayRoundOtherwise || Flags.any() ||
      Site.hasMetadata(LLVMContext::MD_fpmath) ||
      (IsMath && (Top->Floats.MayFlushDenormals ||
                  Semantics.HasExcessPrecision || mayBeFolded(Site)));
  for (auto [Index, Arg] : enumerate(Args))
    IsLoose |= IsMath ? !isExact(Arg)
                      : all_of(Arg.Lanes, std::mem_fn(&Lane::Poison)) &&
                            !(Index == 0 && Rules.HasPassThrough(Site));
  // An access must be made even so, since it may be out of bounds.
  bool Accesses = callsTargetIntrinsic(Site) && Site.mayReadOrWriteMemory();
  RefValue Result = IsLoose && !Accesses ? filled(Ty, Lane::poison)
                                         : LoneCall(*this, Site, Args).answer();
  if (IsLoose && Accesses && Site.mayWriteToMemory())
    Run.inconclusive("an intrinsic stores with an operand that is all poison");
  if (IsLoose)
    for (Lane &Each : Result.Lanes)
      Each = Run.perhapsPoison(Each.width());
  return Result;
}

} // namespace interp
} // namespace iselfuzz
