// Allocas, atomics, and the intrinsics that access memory.

#include "oracles/interp/Machine.h"
#include "support/compat/Opcodes.h"
#include "target/exec/Arena.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace iselfuzz::interp {

/// That stack lies above 4 GiB, where no address may be narrowed, and is not
/// meant to be probed page by page.
static bool mayUseLargeStack(const Module &M) {
  return M.getDataLayout().getPointerSizeInBits() == 64 &&
         none_of(M, [](const Function &F) {
           return F.hasFnAttribute("probe-stack") ||
                  any_of(instructions(F),
                         IsaPred<PtrToIntInst, AddrSpaceCastInst>);
         });
}

Lane Machine::allocateOnStack(uint64_t Size, Align Alignment, Type *PointerTy) {
  // Well within the runner's stack, whatever the compiler adds.
  const uint64_t MaxStack = arena::of(Layout).StackSize / 4;
  constexpr uint64_t MaxLargeStack = arena::LargeStackSize - (1 << 30);
  uint64_t Taken = std::min(Size, MaxLargeStack) + Alignment.value();
  Top->StackBytes += Taken;
  StackBytes += Taken;
  if (StackBytes > MaxStack && !NeedsLargeStack)
    NeedsLargeStack = Options.Outside && mayUseLargeStack(M);
  if (StackBytes > (NeedsLargeStack ? MaxLargeStack : MaxStack))
    Run.inconclusive("stack limit");
  Top->StackObjects.push_back(Mem.nextObject());
  return Mem.allocate(
      {.Where = MemoryObject::OnStack, .Size = Size, .Alignment = Alignment},
      laneWidth(PointerTy, Layout));
}

RefValue Machine::allocate(const AllocaInst &Alloca, const Lane &Count) {
  if ((!VScale && Alloca.getAllocatedType()->isScalableTy()) ||
      Alloca.isSwiftError())
    Run.unsupported("a scalable or swifterror alloca");
  if (Run.stopped() || !Run.requireExact(Count, "an alloca's size"))
    return {};
  uint64_t Size = SaturatingMultiply<uint64_t>(
      bytesIn(Layout.getTypeAllocSize(Alloca.getAllocatedType())),
      Count.Bits.getLimitedValue());
  Lane Pointer = allocateOnStack(Size, Alloca.getAlign(), Alloca.getType());
  MemoryObject &Fresh = Mem.objectOf(Pointer);
  for (const User *Each : Alloca.users())
    if (const auto *Marker = dyn_cast<LifetimeIntrinsic>(Each)) {
      Fresh.MayBeMerged = true;
      Fresh.IsAlive &= Marker->getIntrinsicID() != Intrinsic::lifetime_start;
    }
  return {Alloca.getType(), {Pointer}};
}

void Machine::noteAccess(const Instruction &I, const RefValue *Pointer,
                         bool MayBeIdle) {
  if (!(I.isVolatile() || I.isAtomic()) || Run.stopped() ||
      Accesses.size() == MaxOrderedAccesses)
    return;
  if (CallDepth > 1) {
    if (Accesses.empty() || Accesses.back().By)
      Accesses.emplace_back();
    return;
  }
  Accesses.push_back({.By = &I, .MayBeIdle = MayBeIdle});
  if (!Pointer)
    return;
  Lane Resolved = Mem.resolve(Pointer->Lanes[0]);
  const MemoryObject &Target = Mem.objectOf(Resolved);
  Accesses.back().Place = Resolved.Origin;
  Accesses.back().IsUnshared =
      Target.Where == MemoryObject::OnStack || Target.IsConstant;
}

static bool surelyDiffer(const Lane &A, const Lane &B) {
  return A.isExact() && B.isExact() && A.Bits != B.Bits;
}

Lane Machine::modify(const AtomicRMWInst &RMW, const Lane &Old,
                     const Lane &Operand) {
  Type *Ty = RMW.getType();
  auto Do = [&](unsigned Code, const Lane &A, const Lane &B) {
    return apply(describe(Code, cast<Operator>(RMW), Ty, Ty), {A, B});
  };
  auto Plain = [&](unsigned Code) { return Do(Code, Old, Operand); };
  auto Number = [&](int Value) {
    return Lane::exactly(APInt(Old.width(), Value, /*isSigned=*/true));
  };
  auto IfAtLeast = [&](const Lane &A, const Lane &B, const Lane &Then,
                       const Lane &Else) {
    ScalarOp AtLeast{
        .Code = Instruction::ICmp, .Width = 1, .Predicate = CmpInst::ICMP_UGE};
    return selectLane(apply(AtLeast, {A, B}), Then, Else, Run);
  };
  using I = Instruction;
  using R = AtomicRMWInst;
  // clang-format off
  switch (unsigned(RMW.getOperation())) {
  case R::Xchg: return Operand;
  case R::Add: return Plain(I::Add);
  case R::Sub: return Plain(I::Sub);
  case R::And: return Plain(I::And);
  case R::Nand: return Do(I::Xor, Plain(I::And), Number(-1));
  case R::Or: return Plain(I::Or);
  case R::Xor: return Plain(I::Xor);
  case R::Max: return Plain(intrinsic(Intrinsic::smax));
  case R::Min: return Plain(intrinsic(Intrinsic::smin));
  case R::UMax: return Plain(intrinsic(Intrinsic::umax));
  case R::UMin: return Plain(intrinsic(Intrinsic::umin));
  case R::FAdd: return Plain(I::FAdd);
  case R::FSub: return Plain(I::FSub);
  case R::FMax: return Plain(intrinsic(Intrinsic::maxnum));
  case R::FMin: return Plain(intrinsic(Intrinsic::minnum));
  case R::UIncWrap: return IfAtLeast(Old, Operand, Number(0), Do(I::Add, Old, Number(1)));
  // Zero less one is the greatest number, so it too gives the operand.
  case R::UDecWrap: return Do(intrinsic(Intrinsic::umin), Do(I::Sub, Old, Number(1)), Operand);
  case rmw::USubCond: return IfAtLeast(Old, Operand, Plain(I::Sub), Old);
  case rmw::USubSat: return Plain(intrinsic(Intrinsic::usub_sat));
  case rmw::FMaximum: return Plain(intrinsic(Intrinsic::maximum));
  case rmw::FMinimum: return Plain(intrinsic(Intrinsic::minimum));
  case rmw::FMaximumNum: return Plain(intrinsic(Intrinsic::maximumnum));
  case rmw::FMinimumNum: return Plain(intrinsic(Intrinsic::minimumnum));
  default: break;
  }
  // clang-format on
  Run.unsupported("atomicrmw " + R::getOperationName(RMW.getOperation()));
  return Old;
}

RefValue Machine::readModifyWrite(const AtomicRMWInst &RMW, Operands Args) {
  const Lane &Pointer = Args[0].Lanes[0];
  unsigned Space = spaceOf(Args[0]);
  RefValue Old = Mem.load(RMW.getType(), Pointer, Space, RMW.getAlign(), &RMW);
  if (Run.stopped())
    return {};
  RefValue New = Args[1];
  bool Changes = false;
  for (auto [Each, Before] : zip_equal(New.Lanes, Old.Lanes)) {
    // It may become a loop that ends when memory is found unchanged.
    if (Before.Poison)
      Run.inconclusive("atomicrmw on poison");
    Each = modify(RMW, Before, Each);
    Changes |= surelyDiffer(Before, Each);
  }
  noteAccess(RMW, &Args[0], !Changes);
  Mem.store(New, Pointer, Space, RMW.getAlign(), &RMW);
  return Old;
}

RefValue Machine::compareExchange(const AtomicCmpXchgInst &Exchange,
                                  Operands Args) {
  const Lane &Pointer = Args[0].Lanes[0], &Wanted = Args[1].Lanes[0];
  unsigned Space = spaceOf(Args[0]);
  Type *Ty = Args[1].Ty;
  RefValue Loaded =
      Mem.load(Ty, Pointer, Space, Exchange.getAlign(), &Exchange);
  if (Run.stopped())
    return {};
  const Lane &Old = Loaded.Lanes[0];
  ScalarOp Equal{
      .Code = Instruction::ICmp, .Width = 1, .Predicate = CmpInst::ICMP_EQ};
  Lane Succeeds = Ty->isPointerTy()
                      ? Mem.compare(Equal, Old, Wanted, spaceOf(Loaded))
                      : apply(Equal, {Old, Wanted});
  if (Succeeds.Poison)
    Run.inconclusive("cmpxchg compares poison");
  if (Exchange.isWeak())
    Succeeds = either(Succeeds, Lane::boolean(false), Run);
  Lane New = selectLane(Succeeds, Args[2].Lanes[0], Old, Run);
  noteAccess(Exchange, &Args[0], !surelyDiffer(Old, New));
  Mem.store({Ty, {New}}, Pointer, Space, Exchange.getAlign(), &Exchange);
  return {Exchange.getType(), {Old, Succeeds}};
}

/// Zero if there is nothing to do, or the run stops.
static uint64_t lengthOf(const RefValue &Length, RunState &Run) {
  return Run.requireExact(Length.Lanes[0], "length")
             ? Length.Lanes[0].Bits.getLimitedValue()
             : 0;
}

void Machine::copyBytes(const CallBase &Site, Operands Args) {
  uint64_t Size = lengthOf(Args[2], Run);
  if (Size == 0)
    return;
  Lane To = Mem.resolve(Args[0].Lanes[0]), From = Mem.resolve(Args[1].Lanes[0]);
  Cells Bytes = Mem.read(Size, From, spaceOf(Args[1]), &Site);
  Mem.write(Bytes, To, spaceOf(Args[0]), &Site);
  if (Run.stopped() || isa<MemMoveInst>(Site) ||
      Site.getCalledOperand()->getName() == "memmove" ||
      To.Origin.Object != From.Origin.Object)
    return;
  uint64_t Distance = std::abs(To.Origin.Offset - From.Origin.Offset);
  if (Distance != 0 && Distance < Size)
    Run.undefined("memcpy's ranges overlap");
}

void Machine::setBytes(const CallBase &Site, Operands Args) {
  uint64_t Size = lengthOf(Args[2], Run);
  // The library's memset takes an int.
  RefValue Byte{Type::getInt8Ty(Site.getContext()),
                {Mem.resize(Args[1].Lanes[0], 8)}};
  if (Size > Mem.maxAccessSize())
    Run.inconclusive("size limit: an access of " + Twine(Size) + " bytes");
  else if (Size != 0)
    Mem.write(Cells(Size, encode(Byte, Layout)[0]), Args[0].Lanes[0],
              spaceOf(Args[0]), &Site);
}

bool Machine::admitInMemory(Type *Ty) {
  // The LangRef rounds the size up before it scales it, and says no more.
  auto IsUnclear = [&](Type *Part) {
    return Part->isTargetExtTy() ||
           (Part->isVectorTy() && !Layout.typeSizeEqualsStoreSize(Part));
  };
  if (Ty->isScalableTy() &&
      (IsUnclear(Ty) || any_of(Ty->subtypes(), IsUnclear)))
    Run.unsupported("the layout in memory of a tuple or a short scalable mask");
  return !Run.stopped();
}

/// The `align` attribute has already made misaligned pointers poison.
RefValue Machine::accessMasked(const CallBase &Site, Operands Args) {
  bool IsStore = Site.getType()->isVoidTy();
  // Before LLVM 22 the alignment may be an operand, which follows the pointers.
  bool HasAlignment = Args.size() == 4;
  RefValue Pointers = Args[IsStore],
           Data = IsStore ? Args.front() : Args.back();
  const RefValue &Mask = Args[IsStore + HasAlignment + 1];
  Type *Element = Data.Ty->getScalarType();
  if (HasAlignment) {
    MaybeAlign Given(Args[IsStore + 1].Lanes[0].Bits.getZExtValue());
    AttrBuilder Promise(Site.getContext());
    Promise.addAlignmentAttr(Layout.getValueOrABITypeAlignment(Given, Element));
    applyAttributes(AttributeSet::get(Site.getContext(), Promise), Pointers);
  }
  return accessLanes(Site, std::move(Data), Pointers, Mask);
}

RefValue Machine::accessLanes(const CallBase &Site, RefValue Data,
                              const RefValue &Pointers, const RefValue &Mask,
                              std::optional<Lane> Stride) {
  bool IsStore = Site.getType()->isVoidTy();
  Type *Element = Data.Ty->getScalarType();
  uint64_t Size = Layout.getTypeStoreSize(Element);
  Intrinsic::ID ID = Site.getIntrinsicID();
  bool IsPacked = ID == Intrinsic::masked_expandload ||
                  ID == Intrinsic::masked_compressstore;
  bool IsScattered = Pointers.Ty->isVectorTy();
  if ((!IsScattered && !Layout.typeSizeEqualsStoreSize(Element)) ||
      (IsPacked && Size != Layout.getTypeAllocSize(Element)))
    Run.unsupported(Intrinsic::getBaseName(ID) + " of odd-sized lanes");

  unsigned Space = spaceOf(Pointers);
  unsigned Width = Layout.getIndexSizeInBits(Space);
  if (Stride && !Run.requireExact(*Stride, "stride"))
    return {};
  APInt Step = Stride ? Stride->Bits.sextOrTrunc(Width) : APInt(Width, Size);
  // These promise an alignment for each lane, where others do for the first.
  Align Claimed;
  if (isa<VPIntrinsic>(Site) && (Stride || IsScattered))
    Claimed =
        Layout.getValueOrABITypeAlignment(Site.getParamAlign(IsStore), Element);
  uint64_t Accessed = 0;
  for (auto [Index, Each] : enumerate(Data.Lanes)) {
    if (Run.stopped() || !Run.requireExact(Mask.Lanes[Index], "mask"))
      return {};
    if (Mask.Lanes[Index].Bits.isZero())
      continue;
    Mem.Promised.CurrentLane = Index;
    Lane Pointer = IsScattered
                       ? Pointers.Lanes[Index]
                       : Mem.advance(Pointers.Lanes[0],
                                     Lane::exactly(Step * (IsPacked ? Accessed++
                                                                    : Index)));
    if (IsStore)
      Mem.store({Element, {Each}}, Pointer, Space, Claimed, &Site);
    else if (RefValue Loaded =
                 Mem.load(Element, Pointer, Space, Claimed, &Site);
             !Run.stopped())
      Each = Loaded.Lanes[0];
  }
  return IsStore ? RefValue{Site.getType(), {}} : Data;
}

void Machine::addToHistogram(const CallBase &Site, Operands Args) {
  Type *Ty = Args[1].Ty;
  Align Natural = Layout.getABITypeAlign(Ty);
  for (auto [Pointer, IsActive] : zip_equal(Args[0].Lanes, Args[2].Lanes)) {
    if (!Run.requireExact(IsActive, "mask") || IsActive.Bits.isZero())
      continue;
    RefValue Bucket = Mem.load(Ty, Pointer, spaceOf(Args[0]), Natural, &Site);
    if (Run.stopped())
      return;
    Bucket.Lanes[0] = apply({Instruction::Add, Bucket.Lanes[0].width()},
                            {Bucket.Lanes[0], Args[1].Lanes[0]});
    Mem.store(Bucket, Pointer, spaceOf(Args[0]), Natural, &Site);
  }
}

} // namespace iselfuzz::interp
