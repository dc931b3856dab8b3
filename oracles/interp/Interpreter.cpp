#include "oracles/interp/Interpreter.h"

#include "oracles/interp/Machine.h"
#include "support/compat/IR.h"
#include "target/arch/Architecture.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/raw_ostream.h"

namespace iselfuzz {
namespace interp {

static RunState budgetFor(uint64_t Steps, bool IsHosted) {
  unsigned Scale = IsHosted ? 4 : 1;
  return RunState(
      SaturatingMultiplyAdd<uint64_t>(Steps, 32ULL * Scale, 1 << 20),
      Scale * RunState::UsualBytes);
}

/// A module that was lifted from a hosted one has only its stand-ins to tell.
static bool hasLibrary(const Module &M, const Surroundings *Outside) {
  return isHosted(M) ||
         (Outside && Outside->StandIns && isHosted(*Outside->StandIns));
}

Machine::Machine(const Module &M, const CallInput &Input,
                 const TargetSemantics &Semantics,
                 const InterpreterOptions &Options)
    : M(M), Layout(M.getDataLayout()), Input(Input), Semantics(Semantics),
      MayInvertQuietBit(
          architectureOf(Triple(M.getTargetTriple())).MayInvertQuietBit),
      Options(Options), VScale(Input.VScale || Semantics.VScales.empty()
                                   ? Input.VScale
                                   : Semantics.VScales.front()),
      IsHosted(hasLibrary(M, Options.Outside)),
      Run(budgetFor(Options.MaxSteps, IsHosted)),
      Mem(M, Input, Semantics, Options, Run, IsHosted) {}

constexpr uint64_t MaxValueCost = 1 << 16;

/// Roughly the work that a value of type \p Ty takes. More than MaxValueCost if
/// the interpreter lacks the type.
static uint64_t costOf(Type *Ty, unsigned Depth = 0) {
  constexpr uint64_t TooMuch = MaxValueCost + 1;
  constexpr unsigned MaxDepth = 32;
  auto Times = [&](uint64_t Count) {
    return 1 + std::min(Count, TooMuch) *
                   costOf(Ty->getContainedType(0), Depth + 1);
  };
  if (Depth > MaxDepth)
    return TooMuch;
  switch (Ty->getTypeID()) {
  case Type::IntegerTyID: {
    uint64_t Words = divideCeil(Ty->getIntegerBitWidth(), 64);
    return std::min(Words + Words * Words / 8, TooMuch);
  }
  case Type::VoidTyID:
  case Type::PointerTyID:
  case Type::HalfTyID:
  case Type::BFloatTyID:
  case Type::FloatTyID:
  case Type::DoubleTyID:
  case Type::FP128TyID:
  case Type::X86_FP80TyID:
  case Type::PPC_FP128TyID:
    return 1;
  case Type::FixedVectorTyID:
    return std::min(Times(laneCount(Ty)), TooMuch);
  case Type::ArrayTyID:
    return std::min(Times(std::max<uint64_t>(Ty->getArrayNumElements(), 1)),
                    TooMuch);
  case Type::StructTyID: {
    uint64_t Sum = Ty->isSized() ? 1 : TooMuch;
    for (Type *Member : Ty->subtypes())
      if (Sum < TooMuch)
        Sum += costOf(Member, Depth + 1);
    return std::min(Sum, TooMuch);
  }
  default:
    return TooMuch;
  }
}

bool Machine::admitType(Type *Ty) {
  uint64_t Cost = costOf(Ty);
  // Its halves lie in memory as they do on a little-endian target.
  if (Cost <= MaxValueCost && !(Ty->isPPC_FP128Ty() && Layout.isBigEndian()))
    return Run.spend(Cost);
  constexpr size_t MaxShown = 80;
  std::string Name;
  raw_string_ostream OS(Name);
  Ty->print(OS, /*IsForDebug=*/false, /*NoDetails=*/true);
  Run.unsupported("type " + StringRef(Name).take_front(MaxShown));
  return false;
}

/// Attributes such as "no-nans-fp-math" speak of every value in the function.
void Machine::obeyFloatMode(RefValue &Value) {
  if (Semantics.HasExcessPrecision && !Run.stopped())
    passThroughX87(Value);
  FastMathFlags Flags = Top->Floats.Flags;
  if (Flags.none() || Run.stopped())
    return;
  for (auto [Each, Ty] : zip_equal(Value.Lanes, laneTypes(Value.Ty))) {
    if (!Ty->isFloatingPointTy() || Each.Poison)
      continue;
    Each = applyFastMath(Each, Ty->getFltSemantics(), Flags, Run);
    if (Each.Poison)
      Run.inconclusive("a NaN or infinity in a function that promises none");
  }
}

void Machine::define(const Value &Name, RefValue Defined) {
  obeyFloatMode(Defined);
  if (Options.OnValue && !Run.stopped())
    Options.OnValue(Name, Defined);
  auto [Slot, IsNew] = Top->Values.try_emplace(&Name);
  if (IsNew) {
    uint64_t Bytes = 2 * sizeof(RefValue);
    for (const Lane &Each : Defined.Lanes)
      Bytes += sizeof(Lane) + Each.width() / 4;
    Top->HeldBytes += Bytes;
    Run.reserve(Bytes);
  }
  Slot->second = std::move(Defined);
}

RefValue Machine::execute(const Instruction &I, Operands Args) {
  switch (I.getOpcode()) {
  case Instruction::Alloca:
    return allocate(cast<AllocaInst>(I), Args[0].Lanes[0]);
  case Instruction::Load:
    noteAccess(I, &Args[0]);
    if (!admitInMemory(I.getType()))
      return {};
    return Mem.load(typeOf(I), Args[0].Lanes[0], spaceOf(Args[0]),
                    cast<LoadInst>(I).getAlign(), &I);
  case Instruction::Store:
    // The LangRef lets a store of undef have no effect.
    noteAccess(I, &Args[1],
               I.isAtomic() && any_of(Args[0].Lanes, [](const Lane &Each) {
                 return Each.Poison || Each.Unspecified.isAllOnes();
               }));
    if (admitInMemory(I.getOperand(0)->getType()))
      Mem.store(Args[0], Args[1].Lanes[0], spaceOf(Args[1]),
                cast<StoreInst>(I).getAlign(), &I);
    return {};
  case Instruction::AtomicRMW:
    return readModifyWrite(cast<AtomicRMWInst>(I), Args);
  case Instruction::AtomicCmpXchg:
    return compareExchange(cast<AtomicCmpXchgInst>(I), Args);
  case Instruction::Fence:
    return {};
  case Instruction::Call:
  case Instruction::Invoke:
    noteAccess(I, nullptr);
    return call(cast<CallBase>(I), Args);
  case Instruction::VAArg:
    return nextVariadic(I.getType(), Args[0]);
  default:
    return compute(cast<Operator>(I), Args);
  }
}

/// Null if the run stops.
const BasicBlock *Machine::successor(const Instruction &Terminator) {
  if (isa<UnreachableInst>(Terminator))
    Run.undefined("unreachable is reached");
  else if (!isBranch(Terminator) &&
           !isa<SwitchInst, IndirectBrInst, InvokeInst>(Terminator))
    Run.unsupported(Terminator.getOpcodeName());
  if (Run.stopped())
    return nullptr;
  const auto *Switch = dyn_cast<SwitchInst>(&Terminator);
  // Nothing that runs here throws.
  if (isa<InvokeInst>(Terminator) ||
      (isBranch(Terminator) && Terminator.getNumSuccessors() == 1))
    return Terminator.getSuccessor(0);

  RefValue Condition = valueOf(*Terminator.getOperand(0));
  if (isa<IndirectBrInst>(Terminator) && !Run.stopped()) {
    for (const BasicBlock *Next : successors(&Terminator))
      if (auto Known = BlockAddresses.find(Next);
          Known != BlockAddresses.end() &&
          Known->second.Origin == Condition.Lanes[0].Origin)
        return Next;
    Run.inconclusive("indirectbr to what is no known block's address");
  }
  if (Run.stopped() ||
      !Run.requireExact(Condition.Lanes[0], "branch condition"))
    return nullptr;
  const APInt &Bits = Condition.Lanes[0].Bits;
  if (!Switch)
    return Terminator.getSuccessor(Bits.isZero());
  Run.spend(Switch->getNumCases() / 8);
  for (const auto &Case : Switch->cases())
    if (Case.getCaseValue()->getValue() == Bits)
      return Case.getCaseSuccessor();
  return Switch->getDefaultDest();
}

/// All phis read before any of them writes.
void Machine::enterBlock(const BasicBlock &To, const BasicBlock &From) {
  Entered.insert(&To);
  // The scopes of a vectorised loop hold for one pass through that loop.
  if (IsHosted)
    Mem.Promised.Tags.forgetIdleScopes();
  SmallVector<RefValue, 4> Incoming;
  for (const PHINode &Phi : To.phis()) {
    Incoming.push_back(valueOf(*Phi.getIncomingValueForBlock(&From)));
    if (Run.stopped() || !admitType(typeOf(Phi)))
      return;
    applyFlags(cast<Operator>(Phi), Incoming.back());
  }
  for (auto [Phi, Value] : zip(To.phis(), Incoming))
    define(Phi, std::move(Value));
}

/// The operands that are values: no direct callee, and no metadata.
static auto valueOperands(const Instruction &I) {
  const auto *Site = dyn_cast<CallBase>(&I);
  return make_filter_range(
      Site ? Site->args() : I.operands(),
      [](const Use &Operand) { return !isa<MetadataAsValue>(Operand.get()); });
}

RefValue Machine::runBody(const Function &F) {
  SmallVector<RefValue, 3> Args;
  Entered.insert(&F.getEntryBlock());
  const Instruction *I = &F.getEntryBlock().front();
  while (!Run.stopped()) {
    if (Steps == Options.MaxSteps) {
      Run.inconclusive("step limit");
      break;
    }
    ++Steps;
    if (F.getParent() == &M)
      Current = I;
    if (const auto *Return = dyn_cast<ReturnInst>(I))
      return Return->getReturnValue() ? valueOf(*Return->getReturnValue())
                                      : RefValue{F.getReturnType(), {}};
    if (!I->isTerminator() || isa<InvokeInst>(I)) {
      Args.clear();
      for (const Use &Operand : valueOperands(*I))
        Args.push_back(valueOf(*Operand));
      initializeGlobals();
      if (!admitType(typeOf(*I)))
        break;
      RefValue Result = execute(*I, Args);
      if (!Run.stopped() && !I->getType()->isVoidTy()) {
        applyMetadata(*I, Result);
        if (IsSource && F.getParent() == &M)
          refusePoison(*I, Result);
        define(*I, std::move(Result));
      }
    }
    if (!I->isTerminator()) {
      I = I->getNextNode();
    } else if (const BasicBlock *Next = successor(*I)) {
      enterBlock(*Next, *I->getParent());
      I = &*Next->getFirstNonPHIIt();
    }
  }
  return {};
}

static bool fits(const RefValue &Arg, Type *Ty, const DataLayout &Layout) {
  return Arg.Ty == Ty &&
         equal(Arg.Lanes, laneTypes(Ty), [&](const Lane &Each, Type *LaneTy) {
           return Each.width() == laneWidth(LaneTy, Layout) &&
                  Each.Unspecified.getBitWidth() == Each.width();
         });
}

RefOutcome Machine::run(const Function &F) {
  SmallVector<RefValue, 4> Args(ArrayRef(Input.Arguments));
  if (Args.size() != F.arg_size())
    Run.inconclusive("the input has the wrong number of arguments");
  for (auto [Parameter, Arg] : zip(F.args(), Args)) {
    if (admitType(typeOf(Parameter)) && !fits(Arg, typeOf(Parameter), Layout))
      Run.inconclusive("an argument has the wrong type");
    for (Lane &Each : Arg.Lanes)
      Each = {Each.Bits, Each.Unspecified, Each.Poison, Each.IsNaN};
  }

  if (raisesKnownExceptions(F, Semantics))
    Exceptions.emplace();
  RefOutcome Outcome;
  if (admitType(atVScale(F.getReturnType(), VScale)))
    Outcome.Result = invoke(F, nullptr, Args);
  // The result is then whatever was there, and no path leads to a return.
  if (HasExited) {
    Run.End = RefOutcome::Kind::Returned;
    Run.Reason.clear();
    Outcome.Result = filled(atVScale(F.getReturnType(), VScale), Lane::poison);
    Accesses.clear();
  }
  collectGlobals(M, Outcome);
  if (Options.Outside && Options.Outside->StandIns)
    collectGlobals(*Options.Outside->StandIns, Outcome);
  if (Exceptions)
    Exceptions->addTo(Outcome);
  if (Run.stopped())
    Outcome = {};
  else if (!Options.OnBufferRead)
    for (unsigned Index : seq(Input.Buffers.size()))
      Outcome.Buffers.push_back(Mem.finalBytesOfBuffer(Index));
  Outcome.End = Run.End;
  Outcome.Reason = std::move(Run.Reason);
  Outcome.IsUnsupported = Run.IsUnsupported;
  Outcome.HasGivenUp = !Run.isPoisonCertain();
  Outcome.Blocks = std::move(Entered);
  Outcome.Accesses = std::move(Accesses);
  Outcome.Steps = Steps;
  Outcome.NeedsLargeStack = NeedsLargeStack;
  return Outcome;
}

} // namespace interp

RefOutcome interpret(const Function &F, const CallInput &Input,
                     const TargetSemantics &Semantics,
                     const InterpreterOptions &Options) {
  return interp::Machine(*F.getParent(), Input, Semantics, Options).run(F);
}

} // namespace iselfuzz
