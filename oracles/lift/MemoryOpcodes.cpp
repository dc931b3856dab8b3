// What the generic opcodes for addresses and memory mean.

#include "oracles/lift/Lifter.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace iselfuzz {

using Extension = Lifter::Extension;

Value *Lifter::frameObject(int Index) {
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  if (Frame.isFixedObjectIndex(Index)) {
    if (!StackArguments)
      return fail("a fixed stack object that is no argument");
    return B.offsetPointer(StackArguments, Frame.getObjectOffset(Index));
  }
  Value *&Object = FrameObjects[Index];
  if (!Object) {
    Align Alignment = Frame.getObjectAlign(Index);
    uint64_t Size = Frame.getObjectSize(Index);
    Object =
        B.allocate(isSource() ? Size : alignTo(Size, Alignment), Alignment);
  }
  return Object;
}

Value *Lifter::constantObject(Constant *Contents, Align Alignment,
                              unsigned Space) {
  auto *Object = new GlobalVariable(
      B.module(), Contents->getType(), true, GlobalValue::PrivateLinkage,
      Contents, "constant", nullptr, GlobalValue::NotThreadLocal, Space);
  Object->setAlignment(Alignment);
  return Object;
}

Value *Lifter::symbol(const MachineOperand &Operand) {
  Value *Base = nullptr;
  if (Operand.isGlobal()) {
    Base = B.module().getNamedValue(Operand.getGlobal()->getName());
  } else if (Operand.isCPI()) {
    const MachineConstantPoolEntry &Entry =
        MF.getConstantPool()->getConstants()[Operand.getIndex()];
    // Anything else would refer to the module that the function came from.
    if (!Entry.isMachineConstantPoolEntry() && !Entry.needsRelocation())
      Base = constantObject(
          const_cast<Constant *>(Entry.Val.ConstVal), Entry.getAlign(),
          type(0)->isPointerTy() ? type(0)->getPointerAddressSpace() : 0);
  }
  if (!Base)
    return failOn("of an unknown symbol");
  return B.offsetPointer(Base, Operand.getOffset());
}

/// The type in memory of a value of type \p Ty, or null after a failure.
static Type *accessType(Lifter &L, Type *Ty) {
  if (!L.MI->hasOneMemOperand() ||
      !L.MI->memoperands()[0]->getMemoryType().isValid()) {
    L.failOn("without a memory type");
    return nullptr;
  }
  Type *Stored = L.B.typeOf(L.MI->memoperands()[0]->getMemoryType());
  unsigned Size = L.B.sizeOf(Stored);
  if (Size > L.B.sizeOf(Ty) && L.B.module().getDataLayout().isBigEndian()) {
    L.failOn("of a part of its memory, on a big-endian target");
    return nullptr;
  }
  // Call lowering may name the whole type in the load of each part.
  if (Size >= L.B.sizeOf(Ty))
    return Ty;
  if (!Ty->isVectorTy())
    return L.B.getIntNTy(Size);
  // The manual says that high lanes are dropped, but the legalizer narrows
  // each.
  if (!L.isSource() && L.B.laneCount(Stored) == L.B.laneCount(Ty))
    return L.B.integerType(Stored);
  L.failOn("of a vector with another size in memory");
  return nullptr;
}

/// The place that \p Memory says it accesses, such as "%p+8", or "".
static std::string placeOf(const MachineMemOperand &Memory) {
  std::string Place;
  raw_string_ostream OS(Place);
  if (const Value *Base = Memory.getValue())
    Base->printAsOperand(OS, /*PrintType=*/false);
  else if (const PseudoSourceValue *Base = Memory.getPseudoValue())
    OS << Base;
  else
    return "";
  OS << '+' << Memory.getOffset();
  return Place;
}

static bool claimsInvariance(Lifter &L, const MachineMemOperand &Memory,
                             Value *Address) {
  // The lifted function itself puts the arguments there.
  if (!Memory.isLoad() || getUnderlyingObject(Address) == L.StackArguments)
    return false;
  const PseudoSourceValue *Base = Memory.getPseudoValue();
  return Memory.isInvariant() ||
         (Base && Base->isConstant(&L.MF.getFrameInfo()));
}

/// Selectors go by the memory operand's address space. It is often left out,
/// which does no harm where the default space's pointers are as wide.
static bool claimsOtherSpace(Lifter &L, const MachineMemOperand &Memory,
                             Value *Address) {
  if (Memory.getAddrSpace() == 0)
    return L.B.sizeOf(Address) != L.B.sizeOf(L.B.getPtrTy());
  return Address->getType() != L.B.getPtrTy(Memory.getAddrSpace());
}

/// Such a load may be hoisted to where the reference does not make it, and so
/// cannot see that its pointer is bad.
static bool invitesSpeculation(Lifter &L, const MachineMemOperand &Memory,
                               Value *Address) {
  return Memory.isInvariant() && Memory.isDereferenceable() &&
         !L.MI->getParent()->isEntryBlock() &&
         !isa<GlobalVariable, AllocaInst>(getUnderlyingObject(Address));
}

/// Passes believe the case's memory operands, so \p Access promises the same of
/// \p Addresses, and the interpreter sees if that is untrue.
static void promise(Lifter &L, Instruction *Access,
                    ArrayRef<Value *> Addresses) {
  if (!L.isSource())
    return;
  std::string Places;
  for (auto [Memory, Address] : zip(L.MI->memoperands(), Addresses)) {
    if (claimsOtherSpace(L, *Memory, Address))
      L.failOn("whose memory operand has another address space");
    if (invitesSpeculation(L, *Memory, Address))
      L.failOn("that is invariant and dereferenceable, after a branch");
    if (claimsInvariance(L, *Memory, Address))
      Access->setMetadata(LLVMContext::MD_invariant_load,
                          MDNode::get(L.B.getContext(), {}));
    Places += placeOf(*Memory);
  }
  if (Places.empty())
    return;
  // Passes may take any two places to be apart, as they do two types.
  MDBuilder Tags(L.B.getContext());
  MDNode *Place =
      Tags.createTBAAScalarTypeNode(Places, Tags.createTBAARoot("places"));
  Access->setMetadata(LLVMContext::MD_tbaa,
                      Tags.createTBAAStructTagNode(Place, Place, 0));
}

/// A pass is judged by the values that it moves, not by what it claims.
template <typename Access> static void describe(Lifter &L, Access *I) {
  const MachineMemOperand &Memory = *L.MI->memoperands()[0];
  if (!L.isSource())
    return;
  promise(L, I, I->getPointerOperand());
  I->setAlignment(Memory.getAlign());
  I->setVolatile(Memory.isVolatile());
  if (Memory.isAtomic())
    I->setAtomic(Memory.getSuccessOrdering(), Memory.getSyncScopeID());
  if (Memory.getRanges())
    I->setMetadata(LLVMContext::MD_range,
                   const_cast<MDNode *>(Memory.getRanges()));
}

Value *Lifter::load(Value *Address, Type *Ty, Extension Kind) {
  Type *Stored = accessType(*this, Ty);
  if (!Stored)
    return nullptr;
  LoadInst *Loaded = B.CreateAlignedLoad(Stored, Address, Align(1));
  describe(*this, Loaded);
  if (Stored == Ty)
    return Loaded;
  // Call lowering and the legalizer count on the zeros that machines load.
  if (Kind == Extension::Any && isSource())
    return B.anyExtend(Loaded, B.integerType(Ty));
  return B.CreateIntCast(Loaded, B.integerType(Ty), Kind == Extension::Sign);
}

void Lifter::store(Value *V, Value *Address) {
  Type *Stored = accessType(*this, V->getType());
  if (!Stored)
    return;
  if (Stored != V->getType())
    V = B.anyExtend(B.asInteger(V), Stored);
  describe(*this, B.CreateAlignedStore(V, Address, Align(1)));
}

template <Extension Kind> static Value *load(Lifter &L) {
  return L.load(L.typed(1), L.type(0), Kind);
}

static bool hasImmutableArgument(const MachineFrameInfo &Frame) {
  return any_of(seq(Frame.getObjectIndexBegin(), 0),
                [&](int Index) { return Frame.isImmutableObjectIndex(Index); });
}

static Value *store(Lifter &L) {
  Value *V = L.typed(0), *Address = L.typed(1);
  if (L.isSource() && getUnderlyingObject(Address) == L.StackArguments &&
      hasImmutableArgument(L.MF.getFrameInfo()))
    return L.failOn("to stack arguments that are immutable");
  L.store(V, Address);
  return nullptr;
}

/// The floating-point type in memory, or null after a failure.
static Type *narrowFloatType(Lifter &L) {
  return accessType(L, L.type(0))
             ? L.realType(L.MI->memoperands()[0]->getMemoryType())
             : nullptr;
}

static Value *loadNarrowFloat(Lifter &L) {
  Type *Narrow = narrowFloatType(L);
  if (!Narrow)
    return nullptr;
  Value *Bits = L.load(L.typed(1), L.B.integerType(Narrow), Extension::Any);
  return Bits ? L.B.CreateFPExt(L.B.reinterpret(Bits, Narrow), L.realType(0))
              : nullptr;
}

static Value *storeNarrowFloat(Lifter &L) {
  if (Type *Narrow = narrowFloatType(L)) {
    Value *Rounded = L.B.CreateFPTrunc(L.real(0), Narrow);
    L.store(L.B.reinterpret(Rounded, L.B.integerType(Narrow)), L.typed(1));
  }
  return nullptr;
}

/// The verifier compares the sizes for plain loads and stores alone.
static void checkFitsRegister(Lifter &L, unsigned Index) {
  if (L.isSource() && L.MI->hasOneMemOperand() &&
      L.MI->memoperands()[0]->getMemoryType().isValid() &&
      L.MI->memoperands()[0]->getMemoryType().getSizeInBytes() >
          divideCeil(L.B.sizeOf(L.type(Index)), 8))
    L.failOn("of more memory than its register holds");
}

/// Writes the new address to operand \p Updated, and returns the one to access.
static Value *indexedAddress(Lifter &L, unsigned Updated) {
  checkFitsRegister(L, 1 - Updated);
  Value *Base = L.typed(2), *Moved = L.B.CreatePtrAdd(Base, L.integer(3));
  L.set(Updated, Moved);
  return L.immediate(4) ? Moved : Base;
}

template <Extension Kind> static Value *indexedLoad(Lifter &L) {
  return L.load(indexedAddress(L, 1), L.type(0), Kind);
}

static Value *indexedStore(Lifter &L) {
  Value *V = L.typed(1);
  L.store(V, indexedAddress(L, 0));
  return nullptr;
}

template <unsigned Update> static Value *readModifyWrite(Lifter &L) {
  auto Op = static_cast<AtomicRMWInst::BinOp>(Update);
  Type *Stored = accessType(L, L.type(0));
  if (!Stored)
    return nullptr;
  checkFitsRegister(L, 0);
  if (AtomicRMWInst::isFPOperation(Op) && Stored != L.type(0))
    return L.failOn("with another size in memory");
  const MachineMemOperand &Memory = *L.MI->memoperands()[0];
  Value *Operand = AtomicRMWInst::isFPOperation(Op)
                       ? L.real(2)
                       : L.B.resize(L.bits(2), Stored);
  AtomicRMWInst *Old =
      L.B.CreateAtomicRMW(Op, L.typed(1), Operand, Memory.getAlign(),
                          Memory.getSuccessOrdering(), Memory.getSyncScopeID());
  promise(L, Old, Old->getPointerOperand());
  return L.B.resize(Old, L.type(0));
}

static Value *compareExchange(Lifter &L) {
  Type *Stored = accessType(L, L.type(0));
  if (!Stored)
    return nullptr;
  const MachineMemOperand &Memory = *L.MI->memoperands()[0];
  unsigned Results = L.MI->getNumExplicitDefs();
  checkFitsRegister(L, 0);
  // Success may depend on the bits that memory lacks. Nothing says how for the
  // flag, and some targets compare whole registers.
  const TargetLowering &Lowering = *L.MF.getSubtarget().getTargetLowering();
  if (L.isSource() && Stored != L.type(0) &&
      (Results == 2 ||
       Lowering.getExtendForAtomicCmpSwapArg() != ISD::ANY_EXTEND))
    return L.failOn("with another size in memory");
  Value *Expected = L.B.resize(L.bits(Results + 1), Stored);
  if (ISD::NodeType Wanted = Lowering.getExtendForAtomicCmpSwapArg();
      Stored != L.type(0) && Wanted != ISD::ANY_EXTEND) {
    Value *Whole = L.integer(Results + 1);
    Value *Proper = L.B.CreateIntCast(Expected, Whole->getType(),
                                      Wanted == ISD::SIGN_EXTEND);
    Expected = L.unclearUnless(L.B.CreateICmpEQ(Proper, Whole), Expected);
  }
  Value *New = L.B.resize(L.bits(Results + 2), Stored);
  AtomicOrdering OnFailure = Memory.getFailureOrdering();
  if (OnFailure == AtomicOrdering::NotAtomic)
    OnFailure = AtomicOrdering::Monotonic;
  AtomicCmpXchgInst *Both = L.B.CreateAtomicCmpXchg(
      L.typed(Results), Expected, New, Memory.getAlign(),
      Memory.getSuccessOrdering(), OnFailure, Memory.getSyncScopeID());
  promise(L, Both, Both->getPointerOperand());
  if (Results == 2)
    L.set(1, L.boolean(L.B.CreateExtractValue(Both, 1), 1));
  return L.B.resize(L.B.CreateExtractValue(Both, 0), L.type(0));
}

/// That of the store or the load of a bulk operation.
static Align claimedAlignment(Lifter &L, unsigned Index) {
  return L.isSource() && Index < L.MI->getNumMemOperands()
             ? L.MI->memoperands()[Index]->getAlign()
             : Align(1);
}

/// Its last operand may allow a tail call, which outlives the frame.
static void describeBulk(Lifter &L, CallInst *Bulk,
                         ArrayRef<Value *> Addresses) {
  const MachineOperand &Last =
      L.MI->getOperand(L.MI->getNumExplicitOperands() - 1);
  Bulk->setTailCall(L.isSource() && Last.isImm() && Last.getImm());
  promise(L, Bulk, Addresses);
}

static Value *transfer(Lifter &L) {
  Value *To = L.typed(0), *From = L.typed(1);
  CallInst *Copy = L.B.CreateMemTransferInst(
      L.counterpart().IntrinsicID, To, claimedAlignment(L, 0), From,
      claimedAlignment(L, 1), L.integer(2));
  describeBulk(L, Copy, {To, From});
  return nullptr;
}

template <bool WithZeros> static Value *fill(Lifter &L) {
  Value *To = L.typed(0);
  Value *Byte =
      WithZeros ? L.B.getInt8(0) : L.B.resize(L.bits(1), L.B.getInt8Ty());
  CallInst *Fill = L.B.CreateMemSet(To, Byte, L.integer(WithZeros ? 1 : 2),
                                    claimedAlignment(L, 0));
  describeBulk(L, Fill, To);
  return nullptr;
}

static Value *addToPointer(Lifter &L) {
  Value *Base = L.typed(1);
  return L.flagged(L.B.CreatePtrAdd(Base, L.integer(2)));
}

static Value *maskPointer(Lifter &L) {
  if (L.type(2) != L.B.module().getDataLayout().getIndexType(L.type(0)))
    return L.failOn("with a mask of another width than an index");
  return L.B.intrinsic(Intrinsic::ptrmask, {L.typed(1), L.integer(2)});
}

static Value *assertAligned(Lifter &L) {
  if (!L.isSource())
    return L.bits(1);
  Value *Low = L.B.CreateAnd(L.integer(1), L.immediate(2) - 1);
  Value *Aligned = L.B.CreateIsNull(Low);
  return L.onlyIf(Aligned, L.typed(1));
}

static Value *allocateDynamically(Lifter &L) {
  // Only such an object makes the frame keep the stack aligned, and restore it.
  if (L.isSource() && !L.MF.getFrameInfo().hasVarSizedObjects())
    return L.fail("G_DYN_STACKALLOC without a variable-sized stack object");
  BitBuilder &B = L.B;
  Align Asked = assumeAligned(L.immediate(2));
  Align Unit = L.MF.getSubtarget().getFrameLowering()->getStackAlign();
  Value *Size = L.integer(1);
  // The IRTranslator rounds a size up. Any other leaves the stack misaligned.
  if (L.isSource() && Asked < Unit) {
    Value *IsWhole = B.CreateIsNull(B.CreateAnd(Size, Unit.value() - 1));
    Size = B.CreateSelect(IsWhole, Size, B.unknown(Size->getType()));
  }
  AllocaInst *Object = B.CreateAlloca(B.getInt8Ty(), Size);
  // The IRTranslator leaves out an alignment that the stack has anyway.
  Object->setAlignment(std::max(Asked, Unit));
  return Object;
}

static Value *restoreStack(Lifter &L) {
  L.B.CreateStackRestore(L.typed(0));
  return nullptr;
}

static Value *fence(Lifter &L) {
  // A target's own scopes are numbers that the lifted module has no name for.
  L.B.CreateFence(AtomicOrdering(L.immediate(0)),
                  std::min<uint64_t>(L.immediate(1), SyncScope::System));
  return nullptr;
}

static Value *trap(Lifter &L) {
  L.B.CreateIntrinsic(Intrinsic::trap, ArrayRef<Type *>(), {});
  return nullptr;
}

static Value *globalAddress(Lifter &L) {
  const MachineOperand &Global = L.MI->getOperand(1);
  const TargetMachine &Machine = L.MF.getTarget();
  // The IRTranslator gives it neither, and selectors may drop them. AArch64's
  // combiner folds offsets into addresses that need no table.
  bool MayHaveOffset = Machine.getTargetTriple().isAArch64() &&
                       Global.isGlobal() &&
                       Machine.shouldAssumeDSOLocal(Global.getGlobal());
  if (L.isSource() &&
      (Global.getTargetFlags() || (Global.getOffset() && !MayHaveOffset)))
    return L.failOn("with an offset or target flags");
  return L.symbol(Global);
}

static Value *poolAddress(Lifter &L) {
  if (L.isSource() && L.MI->getOperand(1).getOffset())
    return L.failOn("with an offset");
  return L.symbol(L.MI->getOperand(1));
}

static Value *prefetch(Lifter &L) {
  L.ignore(0);
  return nullptr;
}

static Value *lifetime(Lifter &L) {
  return L.isSource() ? L.fail(operationName(*L.MI)) : nullptr;
}

ArrayRef<OpcodeMeaning> memoryOpcodes() {
  using namespace TargetOpcode;
  using RMW = AtomicRMWInst;
  static const OpcodeMeaning Rows[] = {
      {G_FRAME_INDEX,
       [](Lifter &L) { return L.frameObject(L.MI->getOperand(1).getIndex()); }},
      {G_GLOBAL_VALUE, globalAddress},
      {G_CONSTANT_POOL, poolAddress},
      // G_BRJT names the table again.
      {G_JUMP_TABLE, [](Lifter &L) { return L.B.unknown(L.type(0)); }},
      {G_PTR_ADD, addToPointer},
      {G_PTRMASK, maskPointer},
      {G_ADDRSPACE_CAST,
       [](Lifter &L) {
         return L.B.CreateAddrSpaceCast(L.typed(1), L.type(0));
       }},
      {G_ASSERT_ALIGN, assertAligned},
      {G_LOAD, load<Extension::Any>},
      {G_ZEXTLOAD, load<Extension::Zero>},
      {G_SEXTLOAD, load<Extension::Sign>},
      {G_STORE, store},
      {G_FPEXTLOAD, loadNarrowFloat},
      {G_FPTRUNCSTORE, storeNarrowFloat},
      {G_INDEXED_LOAD, indexedLoad<Extension::Any>},
      {G_INDEXED_ZEXTLOAD, indexedLoad<Extension::Zero>},
      {G_INDEXED_SEXTLOAD, indexedLoad<Extension::Sign>},
      {G_INDEXED_STORE, indexedStore},
      {TypeRule::CompareExchange, compareExchange},
      {G_ATOMICRMW_XCHG, readModifyWrite<RMW::Xchg>},
      {G_ATOMICRMW_ADD, readModifyWrite<RMW::Add>},
      {G_ATOMICRMW_SUB, readModifyWrite<RMW::Sub>},
      {G_ATOMICRMW_AND, readModifyWrite<RMW::And>},
      {G_ATOMICRMW_NAND, readModifyWrite<RMW::Nand>},
      {G_ATOMICRMW_OR, readModifyWrite<RMW::Or>},
      {G_ATOMICRMW_XOR, readModifyWrite<RMW::Xor>},
      {G_ATOMICRMW_MAX, readModifyWrite<RMW::Max>},
      {G_ATOMICRMW_MIN, readModifyWrite<RMW::Min>},
      {G_ATOMICRMW_UMAX, readModifyWrite<RMW::UMax>},
      {G_ATOMICRMW_UMIN, readModifyWrite<RMW::UMin>},
      {G_ATOMICRMW_FADD, readModifyWrite<RMW::FAdd>},
      {G_ATOMICRMW_FSUB, readModifyWrite<RMW::FSub>},
      {G_ATOMICRMW_FMAX, readModifyWrite<RMW::FMax>},
      {G_ATOMICRMW_FMIN, readModifyWrite<RMW::FMin>},
      {G_ATOMICRMW_UINC_WRAP, readModifyWrite<RMW::UIncWrap>},
      {G_ATOMICRMW_UDEC_WRAP, readModifyWrite<RMW::UDecWrap>},
      {G_ATOMICRMW_USUB_COND, readModifyWrite<rmw::USubCond>},
      {G_ATOMICRMW_USUB_SAT, readModifyWrite<rmw::USubSat>},
      {G_ATOMICRMW_FMAXIMUM, readModifyWrite<rmw::FMaximum>},
      {G_ATOMICRMW_FMINIMUM, readModifyWrite<rmw::FMinimum>},
      {G_ATOMICRMW_FMAXIMUMNUM, readModifyWrite<rmw::FMaximumNum>},
      {G_ATOMICRMW_FMINIMUMNUM, readModifyWrite<rmw::FMinimumNum>},
      {G_FENCE, fence},
      {TypeRule::Transfer, transfer},
      {G_MEMSET, fill<false>},
      {G_MEMSET_INLINE, fill<false>},
      {G_BZERO, fill<true>},
      {G_DYN_STACKALLOC, allocateDynamically},
      {G_STACKSAVE, [](Lifter &L) -> Value * { return L.B.CreateStackSave(); }},
      {G_STACKRESTORE, restoreStack},
      {G_PREFETCH, prefetch},
      {LIFETIME_START, lifetime},
      {LIFETIME_END, lifetime},
      {G_TRAP, trap},
      {G_UBSANTRAP, trap},
  };
  return Rows;
}

} // namespace iselfuzz
