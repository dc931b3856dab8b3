// What ISD's nodes for addresses and memory mean.

#include "oracles/lift/dag/NodeLifter.h"
#include "support/compat/Opcodes.h"

#include "llvm/IR/Module.h"

namespace iselfuzz {

static Type *storedType(NodeLifter &L) { return L.atScale(L.Node->Access->Ty); }

/// \p Loaded, in the result's type.
static Value *extend(NodeLifter &L, Value *Loaded) {
  BitBuilder &B = L.B;
  Type *Ty = L.realType(0);
  if (B.laneCount(Loaded->getType()) != B.laneCount(Ty))
    return L.failOn("with another number of lanes in memory");
  if (Ty->isFPOrFPVectorTy() && Loaded->getType()->isFPOrFPVectorTy())
    return B.CreateFPCast(Loaded, Ty);
  // Legalizers count on the zeros that machines load.
  return B.CreateIntCast(B.asInteger(Loaded), L.type(0),
                         L.Node->Access->Extension == ISD::SEXTLOAD);
}

/// Operand \p Index, in the type that it has in memory.
static Value *narrow(NodeLifter &L, unsigned Index) {
  Type *Ty = storedType(L);
  if (L.B.laneCount(Ty) != L.lanes(Index) ||
      Ty->isVectorTy() != L.type(Index)->isVectorTy()) {
    L.failOn("with another number of lanes in memory");
    return L.B.unknown(Ty);
  }
  if (Ty->isFPOrFPVectorTy() && L.realType(Index)->isFPOrFPVectorTy())
    return L.B.CreateFPCast(L.bits(Index), Ty);
  return L.B.reinterpret(L.B.zeroExtend(L.integer(Index), L.B.integerType(Ty)),
                         Ty);
}

static bool isIndexed(NodeLifter &L) {
  return L.Node->Access->Indexing != ISD::UNINDEXED;
}

/// The address in operand \p Base. An indexed access gives the next one as the
/// result \p Updated.
static Value *addressIn(NodeLifter &L, unsigned Base, unsigned Updated) {
  ISD::MemIndexedMode Mode = L.Node->Access->Indexing;
  if (Mode == ISD::UNINDEXED)
    return L.integer(Base);
  Value *Offset = L.B.CreateSExtOrTrunc(L.integer(Base + 1), L.type(Base));
  Value *Moved = L.B.CreateBinOp(Mode == ISD::PRE_INC || Mode == ISD::POST_INC
                                     ? Instruction::Add
                                     : Instruction::Sub,
                                 L.integer(Base), Offset);
  L.set(Updated, Moved);
  return Mode == ISD::PRE_INC || Mode == ISD::PRE_DEC ? Moved : L.integer(Base);
}

static Value *load(NodeLifter &L) {
  return extend(L, L.load(storedType(L), addressIn(L, 1 + isIndexed(L), 1)));
}

static Value *store(NodeLifter &L) {
  Value *Stored = narrow(L, isIndexed(L));
  L.store(Stored, addressIn(L, 1 + isIndexed(L), 0));
  return nullptr;
}

/// Targets that hold a mask in wide lanes may look at their signs alone.
static Value *maskIn(NodeLifter &L, unsigned Index) {
  if (L.B.laneCount(storedType(L)) != L.lanes(Index))
    L.failOn("with another number of lanes in memory");
  return L.Frame.Function.Booleans[2] ==
                 TargetLowering::ZeroOrNegativeOneBooleanContent
             ? L.B.CreateIsNeg(L.integer(Index))
             : L.condition(Index);
}

static Value *scattered(NodeLifter &L, unsigned Base) {
  BitBuilder &B = L.B;
  Value *Start = B.CreateVectorSplat(L.lanes(Base + 1), L.integer(Base));
  Value *Indices = B.CreateIntCast(L.integer(Base + 1), Start->getType(),
                                   L.Node->Access->HasSignedIndex);
  return L.pointer(B.CreateAdd(
      Start, B.CreateMul(Indices, B.constant(Indices, L.immediate(Base + 2)))));
}

template <bool Gathers> static Value *loadMasked(NodeLifter &L) {
  BitBuilder &B = L.B;
  Value *Mask = maskIn(L, Gathers ? 2 : 3);
  if (isIndexed(L) || !L.obstacle().empty() ||
      (Gathers && L.lanes(4) != L.lanes(0)))
    return L.fail(L.name());
  Type *Ty = storedType(L);
  Value *None = Constant::getNullValue(Ty),
        *Address = Gathers ? scattered(L, 3) : L.pointer(L.integer(1));
  Value *Loaded = Gathers
                      ? B.CreateMaskedGather(Ty, Address, Align(1), Mask, None)
                  : L.Node->Access->IsPacked
                      ? B.CreateIntrinsic(Ty, Intrinsic::masked_expandload,
                                          {Address, Mask, None})
                      : B.CreateMaskedLoad(Ty, Address, Align(1), Mask, None);
  Value *Extended = extend(L, Loaded);
  return Extended ? B.CreateSelect(Mask, B.asInteger(Extended),
                                   L.integer(Gathers ? 1 : 4))
                  : nullptr;
}

template <bool Scatters> static Value *storeMasked(NodeLifter &L) {
  BitBuilder &B = L.B;
  Value *Mask = maskIn(L, Scatters ? 1 : 3), *Stored = narrow(L, 0);
  if (isIndexed(L) || !L.obstacle().empty() ||
      (Scatters && L.lanes(3) != L.lanes(0)))
    return L.fail(L.name());
  if (Scatters)
    B.CreateMaskedScatter(Stored, scattered(L, 2), Align(1), Mask);
  else if (L.Node->Access->IsPacked)
    B.CreateIntrinsic(B.getVoidTy(), Intrinsic::masked_compressstore,
                      {Stored, L.pointer(L.integer(1)), Mask});
  else
    B.CreateMaskedStore(Stored, L.pointer(L.integer(1)), Align(1), Mask);
  return nullptr;
}

static Value *extendAtomic(NodeLifter &L, Value *Old) {
  if (L.B.sizeOf(Old) >= L.B.sizeOf(L.type(0)))
    return Old;
  ISD::LoadExtType Own = L.Node->Access->Extension;
  bool Signed = Own == ISD::SEXTLOAD ||
                (Own != ISD::ZEXTLOAD &&
                 L.Frame.Function.AtomicExtension == ISD::SIGN_EXTEND);
  return L.B.CreateIntCast(L.B.asInteger(Old), L.type(0), Signed);
}

static Value *loadAtomic(NodeLifter &L) {
  return extendAtomic(L, L.load(storedType(L), L.integer(1)));
}

template <unsigned Update, bool Inverts = false>
static Value *readModifyWrite(NodeLifter &L) {
  Value *Operand = Inverts ? L.B.CreateNot(narrow(L, 2)) : narrow(L, 2);
  return extendAtomic(
      L, L.B.CreateAtomicRMW(static_cast<AtomicRMWInst::BinOp>(Update),
                             L.pointer(L.integer(1)), Operand, Align(1),
                             AtomicOrdering::Monotonic));
}

template <unsigned Results> static Value *compareExchange(NodeLifter &L) {
  BitBuilder &B = L.B;
  Value *Expected = narrow(L, Results + 1), *New = narrow(L, Results + 2);
  Value *Both = B.CreateAtomicCmpXchg(L.pointer(L.integer(Results)), Expected,
                                      New, Align(1), AtomicOrdering::Monotonic,
                                      AtomicOrdering::Monotonic);
  if (Results == 2)
    L.set(1, L.boolean(B.CreateExtractValue(Both, 1), 1));
  return extendAtomic(L, B.CreateExtractValue(Both, 0));
}

static Value *castSpace(NodeLifter &L) {
  BitBuilder &B = L.B;
  auto In = [&](unsigned Index) {
    return L.type(0)->getWithNewType(B.getPtrTy(L.Node->Mask[Index]));
  };
  Value *From = B.sizeOf(In(0)) == B.sizeOf(L.type(1))
                    ? B.reinterpret(L.integer(1), In(0))
                    : B.CreateIntToPtr(L.integer(1), In(0));
  return B.CreatePtrToInt(B.CreateAddrSpaceCast(From, In(1)), L.type(0));
}

static Value *allocate(NodeLifter &L) {
  AllocaInst *Object = L.B.CreateAlloca(L.B.getInt8Ty(), L.integer(1));
  // The builder leaves out an alignment that the stack has anyway.
  Object->setAlignment(std::max(assumeAligned(L.immediate(2)), Align(16)));
  return L.B.CreatePtrToInt(Object, L.type(0));
}

ArrayRef<GenericNode> memoryNodes() {
  using namespace ISD;
  using RMW = AtomicRMWInst;
  static const GenericNode Rows[] = {
      {LOAD, load},
      {STORE, store},
      {MLOAD, loadMasked<false>},
      {MGATHER, loadMasked<true>},
      {MSTORE, storeMasked<false>},
      {MSCATTER, storeMasked<true>},
      {ATOMIC_LOAD, loadAtomic},
      {ATOMIC_STORE, store},
      {ATOMIC_CMP_SWAP, compareExchange<1>},
      {ATOMIC_CMP_SWAP_WITH_SUCCESS, compareExchange<2>},
      {ATOMIC_SWAP, readModifyWrite<RMW::Xchg>},
      {ATOMIC_LOAD_CLR, readModifyWrite<RMW::And, true>},
      {ATOMIC_LOAD_ADD, readModifyWrite<RMW::Add>},
      {ATOMIC_LOAD_SUB, readModifyWrite<RMW::Sub>},
      {ATOMIC_LOAD_AND, readModifyWrite<RMW::And>},
      {ATOMIC_LOAD_NAND, readModifyWrite<RMW::Nand>},
      {ATOMIC_LOAD_OR, readModifyWrite<RMW::Or>},
      {ATOMIC_LOAD_XOR, readModifyWrite<RMW::Xor>},
      {ATOMIC_LOAD_MAX, readModifyWrite<RMW::Max>},
      {ATOMIC_LOAD_MIN, readModifyWrite<RMW::Min>},
      {ATOMIC_LOAD_UMAX, readModifyWrite<RMW::UMax>},
      {ATOMIC_LOAD_UMIN, readModifyWrite<RMW::UMin>},
      {ATOMIC_LOAD_FADD, readModifyWrite<RMW::FAdd>},
      {ATOMIC_LOAD_FSUB, readModifyWrite<RMW::FSub>},
      {ATOMIC_LOAD_FMAX, readModifyWrite<RMW::FMax>},
      {ATOMIC_LOAD_FMIN, readModifyWrite<RMW::FMin>},
      {ATOMIC_LOAD_UINC_WRAP, readModifyWrite<RMW::UIncWrap>},
      {ATOMIC_LOAD_UDEC_WRAP, readModifyWrite<RMW::UDecWrap>},
      {ATOMIC_LOAD_USUB_COND, readModifyWrite<rmw::USubCond>},
      {ATOMIC_LOAD_USUB_SAT, readModifyWrite<rmw::USubSat>},
      {ATOMIC_LOAD_FMAXIMUM, readModifyWrite<rmw::FMaximum>},
      {ATOMIC_LOAD_FMINIMUM, readModifyWrite<rmw::FMinimum>},
      {ATOMIC_LOAD_FMAXIMUMNUM, readModifyWrite<rmw::FMaximumNum>},
      {ATOMIC_LOAD_FMINIMUMNUM, readModifyWrite<rmw::FMinimumNum>},
      {ADDRSPACECAST, castSpace},
      {DYNAMIC_STACKALLOC, allocate},
      // An object that lives on does no harm.
      {STACKSAVE, doNothing},
      {STACKRESTORE, doNothing},
      {LIFETIME_START, doNothing},
      {LIFETIME_END, doNothing},
      {CALLSEQ_START, doNothing},
      {CALLSEQ_END, doNothing},
      {ATOMIC_FENCE, doNothing},
      {MEMBARRIER, doNothing},
      {PREFETCH, doNothing},
  };
  return Rows;
}

} // namespace iselfuzz
