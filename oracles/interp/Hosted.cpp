// What only C and C++ programs need: a heap, exit, and a few intrinsics.

#include "oracles/interp/Hosted.h"

#include "oracles/interp/Machine.h"

#include "llvm/IR/PatternMatch.h"

namespace iselfuzz {

static constexpr StringLiteral Marker = "iselfuzz.hosted";

void markHosted(Module &M, uint64_t Steps) {
  NamedMDNode *Mark = M.getOrInsertNamedMetadata(Marker);
  Mark->clearOperands();
  Mark->addOperand(MDNode::get(M.getContext(),
                               ConstantAsMetadata::get(ConstantInt::get(
                                   Type::getInt64Ty(M.getContext()), Steps))));
}

bool isHosted(const Module &M) { return M.getNamedMetadata(Marker); }

bool isProgramEntry(const Function &F) {
  return F.getName() == "main" && isHosted(*F.getParent()) &&
         all_of(F.args(), [](const Argument &Parameter) {
           return Parameter.getArgNo() ? Parameter.getType()->isPointerTy()
                                       : Parameter.getType()->isIntegerTy();
         });
}

uint64_t stepsForKnownInput(const Function &F) {
  const NamedMDNode *Mark = F.getParent()->getNamedMetadata(Marker);
  if (!Mark)
    return InterpreterOptions().MaxSteps;
  if (isProgramEntry(F) && Mark->getNumOperands() &&
      Mark->getOperand(0)->getNumOperands())
    if (const auto *Steps = mdconst::dyn_extract_or_null<ConstantInt>(
            Mark->getOperand(0)->getOperand(0)))
      return Steps->getLimitedValue(MaxProgramSteps);
  return MaxProgramSteps / 10;
}

bool hasExited(const RefOutcome &Outcome) {
  return any_of(Outcome.Globals, [](const auto &Global) {
    return Global.first == libc::StatusName &&
           any_of(Global.second.Bytes, [](uint8_t Byte) { return Byte != 0; });
  });
}

SourceRun interpretSource(const Function &F, const CallInput &Input,
                          const TargetSemantics &Semantics,
                          const InterpreterOptions &Options,
                          bool ZeroesFreshMemory) {
  return interp::Machine(*F.getParent(), Input, Semantics, Options)
      .runSource(F, ZeroesFreshMemory);
}

namespace interp {

SourceRun Machine::runSource(const Function &F, bool ZeroesFreshMemory) {
  IsSource = true;
  Mem.ZeroesFreshMemory = ZeroesFreshMemory;
  RefOutcome Outcome = run(F);
  return {std::move(Outcome), Current};
}

/// What is wrong with the source if \p I makes poison, or null.
static const char *faultBehindPoison(const Instruction &I) {
  switch (I.getOpcode()) {
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Mul:
    return "signed overflow";
  case Instruction::Shl:
  case Instruction::LShr:
  case Instruction::AShr:
    return "a shift by a negative amount, or by the width or more";
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    return "a conversion to an integer type that cannot hold the value";
  case Instruction::GetElementPtr:
    return "pointer arithmetic that leaves its object";
  case Instruction::Load:
    return "a read of a variable whose lifetime has ended";
  default:
    return nullptr;
  }
}

void Machine::refusePoison(const Instruction &I, const RefValue &Result) {
  const char *Fault = faultBehindPoison(I);
  if (!Fault || !I.getType()->isSingleValueType() ||
      I.getType()->isVectorTy() || !Result.Lanes[0].Poison)
    return;
  // The access that follows says more.
  auto Follows = [&](const User *Each) {
    return getLoadStorePointerOperand(Each) == &I;
  };
  if (!Run.isPoisonCertain())
    Run.inconclusive("arithmetic depends on unspecified bits");
  else if (isa<GetElementPtrInst>(I) && any_of(I.users(), Follows))
    Run.undefined(any_of(I.users(), IsaPred<StoreInst>) ? "out-of-bounds store"
                                                        : "out-of-bounds load");
  else
    Run.undefined(Fault);
}

Lane Machine::allocateOnHeap(Operands Args, unsigned Width) {
  for (const RefValue &Arg : Args)
    if (!Run.requireExact(Arg.Lanes[0], "an argument of malloc"))
      return Lane::poison(Width);
  auto Number = [&](unsigned Index) {
    return Args[Index].Lanes[0].Bits.getLimitedValue(libc::HeapSize);
  };
  HeapBytes += libc::HeapGap + Number(0) + Number(1);
  if (HeapBytes >= libc::HeapSize)
    Run.inconclusive("heap limit");
  return Mem.allocate({.Where = MemoryObject::OnHeap,
                       .Size = Number(0),
                       .Alignment = Align(bit_ceil(Number(1))),
                       .StartsZero = Number(2) != 0},
                      Width);
}

/// The block that \p Pointer starts. 0 for null, and for memory of an input,
/// which the library leaves alone.
uint32_t Machine::heapBlockAt(const Lane &Pointer) {
  if (!Pointer.Origin && !Run.requireExact(Pointer, "a pointer that is freed"))
    return 0;
  Lane Resolved = Mem.resolve(Pointer);
  const MemoryObject &Block = Mem.objectOf(Resolved);
  if (Block.Where == MemoryObject::InBuffer ||
      (Pointer.isExact() && Pointer.Bits.isZero()))
    return 0;
  if (Block.Where != MemoryObject::OnHeap || Resolved.Origin.Offset != 0)
    Run.undefined("free of what was not allocated");
  else if (!Block.IsAlive)
    Run.undefined("double free");
  return Run.stopped() ? 0 : Resolved.Origin.Object;
}

std::optional<RefValue> Machine::callPrimitive(const Function &Callee,
                                               Operands Args) {
  StringRef Name = Callee.getName();
  Type *Ty = Callee.getReturnType();
  unsigned Width = Layout.getPointerSizeInBits();
  if (Callee.getParent() == &M || !Name.starts_with("iselfuzz_"))
    return std::nullopt;
  if (Name == "iselfuzz_allocate")
    return RefValue{Ty, {allocateOnHeap(Args, Width)}};
  if (Name == "iselfuzz_size") {
    const Lane &Block = Args[0].Lanes[0];
    uint64_t Size = heapBlockAt(Block) ? Mem.objectOf(Block).Size : 0;
    return RefValue{Ty, {Lane::exactly(APInt(Width, Size))}};
  }
  if (Name == "iselfuzz_release") {
    if (uint32_t Block = heapBlockAt(Args[0].Lanes[0]))
      Mem.setAlive(Block, false);
    return RefValue{Ty, {}};
  }
  if (Name == "iselfuzz_callee") {
    bool IsMadeUp = Mem.objectOf(Mem.resolve(Args[0].Lanes[0])).Where ==
                    MemoryObject::InBuffer;
    if (!IsMadeUp && !Mem.objectOf(Args[0].Lanes[0]).Code)
      Run.undefined("a call of what is no function");
    return Args[IsMadeUp];
  }
  if (Name == "iselfuzz_read" && IsSource)
    Run.inconclusive("it reads input");
  if (Name != libc::LeaveName)
    return std::nullopt;
  if (!Callee.getParent()->getFunction(libc::ExitingCallerName))
    Run.unsupported("exit and abort on this target");
  HasExited = !Run.stopped();
  Run.inconclusive("exit");
  return RefValue();
}

/// The address that an entry of a table for llvm.load.relative stands for.
static const Constant *relativeEntry(const Value &Table, const Lane &Offset) {
  using namespace PatternMatch;
  const auto *Global = dyn_cast<GlobalVariable>(&Table);
  if (!Global || !Global->isConstant() || !Global->hasInitializer() ||
      !Offset.isExact() || Offset.Bits.urem(4) != 0)
    return nullptr;
  const auto *Entry = dyn_cast_or_null<ConstantExpr>(
      Global->getInitializer()->getAggregateElement(
          Offset.Bits.getLimitedValue(UINT32_MAX) / 4));
  if (!Entry || !Entry->getType()->isIntegerTy(32))
    return nullptr;
  if (Entry->getOpcode() == Instruction::Trunc)
    Entry = dyn_cast<ConstantExpr>(Entry->getOperand(0));
  Constant *Address = nullptr;
  return Entry && Entry->getOpcode() == Instruction::Sub &&
                 match(Entry->getOperand(0), m_PtrToInt(m_Constant(Address))) &&
                 match(Entry->getOperand(1), m_PtrToInt(m_Specific(Global)))
             ? Address
             : nullptr;
}

void Machine::restoreStack(const Lane &Saved) {
  if (!is_contained(Top->StackObjects, Saved.Origin.Object))
    return Run.undefined("llvm.stackrestore of what was not saved");
  while (Top->StackObjects.back() != Saved.Origin.Object) {
    Lane Last;
    Last.Origin.Object = Top->StackObjects.pop_back_val();
    uint64_t Size = Mem.objectOf(Last).Size;
    Top->StackBytes -= Size;
    StackBytes -= Size;
    Mem.setAlive(Last.Origin.Object, false);
  }
}

std::optional<RefValue> Machine::callHostedIntrinsic(const CallBase &Site,
                                                     Operands Args) {
  Type *Ty = Site.getType();
  switch (Site.getIntrinsicID()) {
  case Intrinsic::experimental_noalias_scope_decl:
    Mem.Promised.Tags.forgetScopes();
    return RefValue{Ty, {}};
  case Intrinsic::trap:
    if (IsSource)
      return std::nullopt;
    Run.undefined("a trap");
    return RefValue();
  case Intrinsic::stacksave:
    return RefValue{Ty, {allocateOnStack(0, Align(), Ty)}};
  case Intrinsic::stackrestore:
    restoreStack(Args[0].Lanes[0]);
    return RefValue{Ty, {}};
  case Intrinsic::invariant_start:
    return filled(Ty, Lane::unspecified);
  case Intrinsic::load_relative:
    if (const Constant *Entry =
            relativeEntry(*Site.getArgOperand(0), Args[1].Lanes[0]))
      return evaluate(*Entry);
    Run.undefined("access out of bounds");
    return RefValue();
  case Intrinsic::vastart:
  case Intrinsic::vacopy:
    if (!layOutVariadic(Site, Args))
      return std::nullopt;
    return RefValue{Ty, {}};
  default:
    return std::nullopt;
  }
}

} // namespace interp
} // namespace iselfuzz
