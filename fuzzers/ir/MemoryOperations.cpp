// Operations and idioms that load and store.

#include "fuzzers/ir/Annotations.h"
#include "fuzzers/ir/Pattern.h"
#include "fuzzers/ir/Predication.h"
#include "fuzzers/ir/RecipeTables.h"
#include "support/compat/IR.h"

#include "llvm/ADT/StringExtras.h"

#include <numeric>

namespace iselfuzz::irgen {

static Type *byteArray(Draft &D, uint64_t Size) {
  return ArrayType::get(D.B.getInt8Ty(), Size);
}

static void load(Draft &D, Type *Ty) {
  addPromise(D, *D.Memory.load(Ty, D.Memory.source(Ty)));
}

static void store(Draft &D, Type *Ty) {
  Value *Stored = D.operand(Ty);
  D.Memory.store(Stored, D.Memory.sink(Ty));
}

/// An access that others may overlap, so that their order matters.
static void accessShared(Draft &D, Type *Ty) {
  if (!isByteSized(Ty))
    return;
  Place At = D.Memory.shared(Ty);
  if (D.Rng.chance(0.5))
    D.Memory.load(Ty, At);
  else
    D.Memory.store(D.operand(Ty), At);
}

/// Stores a value and loads it again: as it was, or a part as another type.
static void passThroughMemory(Draft &D, Type *Ty) {
  Value *Stored = D.variable(Ty);
  Place Slot = D.Memory.scratch(Ty);
  D.Memory.store(Stored, Slot)->setVolatile(D.Rng.chance(0.4));
  auto PickPart = [&](Type *Part) -> std::pair<Type *, Place> {
    uint64_t Size = D.Memory.sizeOf(Ty), PartSize = D.Memory.sizeOf(Part);
    if (!isByteSized(Ty) || !isByteSized(Part) || PartSize > Size ||
        Part->isScalableTy() > Ty->isScalableTy())
      return {Ty, Slot};
    return {Part, D.Memory.offset(Slot, D.Rng.below(Size - PartSize + 1))};
  };
  if (D.Rng.chance(0.2)) {
    auto [Part, At] = PickPart(D.Types.pick(Numbers));
    D.Memory.store(D.operand(Part), At);
  }
  auto [Part, At] = PickPart(D.Rng.chance(0.5) ? D.Types.pickSameSize(Ty)
                                               : D.Types.pick(Numbers));
  D.Memory.load(Part, At);
}

static void accessAtomically(Draft &D, Type *Ty) {
  using enum AtomicOrdering;
  Place At = D.Memory.shared(Ty, /*Atomic=*/true);
  if (D.Rng.chance(0.5))
    D.Memory.load(Ty, At)->setAtomic(
        D.Rng.pick({Unordered, Monotonic, Acquire, SequentiallyConsistent}));
  else
    D.Memory.store(D.operand(Ty), At)
        ->setAtomic(D.Rng.pick(
            {Unordered, Monotonic, Release, SequentiallyConsistent}));
  if (D.Rng.chance(0.1))
    D.B.CreateFence(D.Rng.pick({Acquire, Release, SequentiallyConsistent}));
}

static AtomicOrdering pickOrdering(Random &Rng) {
  using enum AtomicOrdering;
  return Rng.pick(
      {Monotonic, Acquire, Release, AcquireRelease, SequentiallyConsistent});
}

static AtomicRMWInst::BinOp pickUpdate(Draft &D, Type *Ty) {
  using enum AtomicRMWInst::BinOp;
  static constexpr struct {
    unsigned Update;
    unsigned Since = 0;
  } Updates[] = {
      {Xchg},
      {Add},
      {Sub},
      {And},
      {Nand},
      {Or},
      {Xor},
      {Max},
      {Min},
      {UMax},
      {UMin},
      {UIncWrap},
      {UDecWrap},
      {FAdd},
      {FSub},
      {FMax},
      {FMin},
      {rmw::USubCond, 20},
      {rmw::USubSat, 20},
      {rmw::FMaximum, 21},
      {rmw::FMinimum, 21},
      {rmw::FMaximumNum, 23},
      {rmw::FMinimumNum, 23},
  };
  while (true) {
    auto [Number, Since] = D.Rng.pick(Updates);
    if (Number >= FirstLacking || Since > D.Knobs.LLVMVersion)
      continue;
    auto Update = static_cast<AtomicRMWInst::BinOp>(Number);
    if (Update == Xchg ||
        AtomicRMWInst::isFPOperation(Update) == Ty->isFloatingPointTy())
      return Update;
  }
}

static void updateAtomically(Draft &D, Type *Ty) {
  Value *Operand = D.operand(Ty);
  Place At = D.Memory.shared(Ty, /*Atomic=*/true);
  AtomicRMWInst::BinOp Update = pickUpdate(D, Ty);
  // Selectors have other code for an update whose result is unused.
  std::optional<Draft::Scaffolding> Unused;
  if (D.Rng.chance(0.25))
    Unused.emplace(D);
  D.B.CreateAtomicRMW(Update, At.Pointer, Operand, At.Alignment,
                      pickOrdering(D.Rng));
}

static void compareAndExchange(Draft &D, Type *Ty) {
  Value *Expected = D.variable(Ty);
  Value *New = D.operand(Ty);
  Place At = D.Memory.shared(Ty, /*Atomic=*/true);
  // Otherwise few inputs would make it succeed.
  if (D.Rng.chance(0.4))
    D.Memory.store(D.operand(Ty), At);
  AtomicOrdering Order = pickOrdering(D.Rng);
  Value *Outcome = D.B.CreateAtomicCmpXchg(
      At.Pointer, Expected, New, At.Alignment, Order,
      AtomicCmpXchgInst::getStrongestFailureOrdering(Order));
  unsigned Wanted = D.Rng.between(1, 3);
  for (unsigned Member : {0, 1})
    if (Wanted & (1 << Member))
      D.B.CreateExtractValue(Outcome, Member);
}

static void transferBytes(Draft &D, Type *LengthTy) {
  uint64_t Size =
      D.Rng.chance(0.7) ? D.Rng.between(1, 33) : D.Rng.between(1, 130);
  Type *Block = byteArray(D, Size);
  bool Volatile = D.Rng.chance(D.Knobs.Volatile), Inline = D.Rng.chance(0.15);
  Value *Length = ConstantInt::get(LengthTy, Size);
  if (!Inline && D.Rng.chance(0.15)) {
    Draft::Scaffolding Hidden(D);
    Length = D.B.CreateAnd(D.parameter(LengthTy), Length);
  }

  Place To = D.Memory.shared(Block);
  switch (D.Rng.below(3)) {
  case 0: {
    Value *Byte = D.operand(D.B.getInt8Ty());
    if (Inline)
      D.B.CreateMemSetInline(To.Pointer, To.Alignment, Byte, Length, Volatile);
    else
      D.B.CreateMemSet(To.Pointer, Byte, Length, To.Alignment, Volatile);
    break;
  }
  case 1: {
    Place From = D.Memory.shared(Block);
    D.B.CreateMemMove(To.Pointer, To.Alignment, From.Pointer, From.Alignment,
                      Length, Volatile);
    break;
  }
  default: {
    Place From = D.Memory.source(Block);
    D.B.CreateMemTransferInst(
        Inline ? Intrinsic::memcpy_inline : Intrinsic::memcpy, To.Pointer,
        To.Alignment, From.Pointer, From.Alignment, Length, Volatile);
  }
  }
}

/// The lanes' addresses within \p Block, in an order of their own.
static Value *scatteredLanes(Draft &D, Type *Ty, Place Block) {
  Type *IndexTy = D.Types.pickLike(Ty, Ints.widths(8, 64));
  Value *Indices =
      D.Rng.chance(0.3) ? D.wholeConstant(IndexTy) : D.parameter(IndexTy);
  Draft::Scaffolding Hidden(D);
  Indices = D.B.CreateAnd(Indices, bit_floor(laneCount(Ty)) - 1);
  return D.B.CreateGEP(Ty->getScalarType(), Block.Pointer, Indices);
}

static void accessPredicated(Draft &D, Value *Data) {
  Type *Ty = Data->getType();
  Place At = D.Memory.shared(Ty);
  unsigned LaneBytes = Ty->getScalarSizeInBits() / 8, Form = D.Rng.below(3);
  SmallVector<Value *> Operands = {Form == 1 ? scatteredLanes(D, Ty, At)
                                             : At.Pointer};
  if (Form == 2) {
    // A parameter's memory reaches as far as it is used, in either direction.
    Operands = {D.addParameter(D.B.getPtrTy())};
    Type *IndexTy = D.layout().getIndexType(D.B.getPtrTy());
    Draft::Scaffolding Hidden(D);
    Operands.push_back(
        D.Rng.chance(0.6)
            ? ConstantInt::getSigned(IndexTy, D.Rng.between(-2, 3) * LaneBytes)
            : D.B.CreateAnd(D.parameter(IndexTy), 3 * LaneBytes));
  }
  static constexpr Intrinsic::ID Accesses[][2] = {
      {Intrinsic::vp_load, Intrinsic::vp_store},
      {Intrinsic::vp_gather, Intrinsic::vp_scatter},
      {Intrinsic::experimental_vp_strided_load,
       Intrinsic::experimental_vp_strided_store}};
  bool Stores = D.Rng.chance(0.5);
  if (Stores)
    Operands.insert(Operands.begin(), Data);
  Predicate Enabled = drawPredicate(D, Ty);
  Operands.append({Enabled.Mask, Enabled.Length});
  auto *Access = cast<CallInst>(D.B.CreateIntrinsic(
      Stores ? D.B.getVoidTy() : Ty, Accesses[Form][Stores], Operands));
  Access->addParamAttr(
      Stores, Attribute::getWithAlignment(
                  D.B.getContext(), commonAlignment(At.Alignment, LaneBytes)));
  if (!Stores)
    Enabled.merge(D, Access, Data);
}

static void accessMasked(Draft &D, Type *Ty) {
  if (!isByteSized(Ty) || !isPowerOf2_32(Ty->getScalarSizeInBits()))
    return;
  Value *Data = D.operand(Ty);
  if (D.Rng.chance(D.Knobs.Predicated))
    return accessPredicated(D, Data);
  Type *MaskTy = CmpInst::makeCmpResultType(Ty);
  Value *Mask =
      D.Rng.chance(0.25) ? D.wholeConstant(MaskTy) : D.variable(MaskTy);
  Place At = D.Memory.shared(Ty);
  Align OfLane = commonAlignment(At.Alignment, Ty->getScalarSizeInBits() / 8);
  // The last two take only pointers of address space 0.
  bool IsFlat = At.Pointer->getType()->getPointerAddressSpace() == 0;
  switch (D.Rng.below(IsFlat ? 6 : 4)) {
  case 0:
    D.B.CreateMaskedLoad(Ty, At.Pointer, At.Alignment, Mask, Data);
    break;
  case 1:
    D.B.CreateMaskedStore(Data, At.Pointer, At.Alignment, Mask);
    break;
  case 2:
    D.B.CreateMaskedGather(Ty, scatteredLanes(D, Ty, At), OfLane, Mask, Data);
    break;
  case 3:
    D.B.CreateMaskedScatter(Data, scatteredLanes(D, Ty, At), OfLane, Mask);
    break;
  case 4:
    createExpandLoad(D.B, At.Pointer, OfLane, Mask, Data);
    break;
  default:
    createCompressStore(D.B, Data, At.Pointer, OfLane, Mask);
  }
}

static constexpr TypeSet Words = Numbers.scalars().widths(8, 64, 8);

/// An atomic access must have a size that is a power of two.
template <Recipe::Builder Build> static void ifAtomic(Draft &D, Type *Ty) {
  if (isNative(Ty) && Ty->getScalarSizeInBits() <= 64)
    Build(D, Ty);
}

static constexpr Recipe Operations[] = {
    {"load", 1.5, AnyType, load},
    {"store", 1.5, AnyType, store},
    {"overlapping access", 3, Numbers, accessShared},
    {"through memory", 4, Numbers, passThroughMemory},
    {"atomic access", 1, Words, ifAtomic<accessAtomically>},
    {"atomicrmw", 2.5, Words, ifAtomic<updateAtomically>},
    {"cmpxchg", 1, Ints.scalars().widths(8, 64, 8),
     ifAtomic<compareAndExchange>},
    {"memcpy", 2, Ints.scalars().widths(32, 64, 32), transferBytes},

    {"masked access", 5, Numbers.vectors().cheapUpTo(512), accessMasked},
};

ArrayRef<Recipe> memoryOperations() { return Operations; }

namespace {

/// An integer cut into equal pieces that lie side by side in memory.
struct Pieces {
  Pieces(Draft &D, Type *Whole) {
    unsigned Bytes = Whole->getIntegerBitWidth() / 8;
    do
      Size = D.Rng.pick({1, 1, 2, 4, 8});
    while (Size > Bytes / 2);
    Ty = D.B.getIntNTy(8 * Size);
    Slots.resize(std::min(Bytes / Size, 8U));
    std::iota(Slots.begin(), Slots.end(), 0);
    if (D.Rng.chance(0.35))
      std::reverse(Slots.begin(), Slots.end());
    if (D.Rng.chance(0.1))
      std::swap(Slots.front(), Slots[D.Rng.below(Slots.size())]);
  }

  unsigned Size;
  Type *Ty;
  /// Where each piece lies, from the least significant one up.
  SmallVector<unsigned, 8> Slots;
};

} // namespace

static void combineLoads(Draft &D, Type *Ty) {
  Pieces Cut(D, Ty);
  Place Block = D.Memory.source(Ty);
  Value *Whole = nullptr;
  for (auto [Index, Slot] : enumerate(Cut.Slots)) {
    Value *Piece = D.B.CreateZExt(
        D.Memory.load(Cut.Ty, D.Memory.offset(Block, Slot * Cut.Size)), Ty);
    Whole =
        Whole ? D.B.CreateOr(Whole, D.B.CreateShl(Piece, 8 * Index * Cut.Size))
              : Piece;
  }
}

static void mergeStores(Draft &D, Type *Ty) {
  Pieces Cut(D, Ty);
  Value *Whole = D.variable(Ty);
  Type *Covered = D.B.getIntNTy(8 * Cut.Size * Cut.Slots.size());
  bool ReadBack = D.Rng.chance(0.4);
  Place Block = ReadBack ? D.Memory.scratch(Covered) : D.Memory.sink(Covered);
  for (auto [Index, Slot] : enumerate(Cut.Slots)) {
    // The shift may be done in any type that holds the piece, or nearly does.
    unsigned Low = 8 * Index * Cut.Size;
    Value *Piece = Whole;
    if (Low && D.Rng.chance(0.15))
      Piece = D.B.CreateTrunc(
          Whole, D.B.getIntNTy(Low + D.Rng.between(1, 8 * Cut.Size)));
    if (Low)
      Piece = D.B.CreateLShr(Piece, Low);
    Piece = D.B.CreateZExtOrTrunc(Piece, Cut.Ty);
    D.Memory.store(Piece, D.Memory.offset(Block, Slot * Cut.Size));
  }
  if (ReadBack)
    D.Memory.load(Covered, Block)->setVolatile(D.Rng.chance(0.5));
}

/// Neighbouring constants, variables, lanes or copies of other memory.
static void storeNeighbours(Draft &D, Type *Ty) {
  if (!isByteSized(Ty) || Ty->isX86_FP80Ty())
    return;
  unsigned Count = D.Rng.pick({2, 2, 3, 4, 4, 8});
  uint64_t Size = D.Memory.sizeOf(Ty);
  Type *Block = byteArray(D, Count * Size);
  Place To = D.Memory.shared(Block);
  std::optional<Place> From;
  Value *Vector = nullptr;
  if (D.Rng.chance(0.35))
    From = D.Rng.chance(0.5) ? D.Memory.source(Block) : D.Memory.shared(Block);
  else if (!Ty->isVectorTy() && D.Rng.chance(0.3))
    Vector = D.variable(FixedVectorType::get(Ty, Count));
  bool Constants = D.Rng.chance(0.6), Backwards = D.Rng.chance(0.25);
  for (unsigned Step = 0; Step != Count; ++Step) {
    unsigned Index = Backwards ? Count - 1 - Step : Step;
    Value *Stored = nullptr;
    if (From)
      Stored = D.Memory.load(Ty, D.Memory.offset(*From, Index * Size));
    else if (Vector)
      Stored = D.B.CreateExtractElement(Vector, Index);
    else
      Stored = Constants ? D.constant(Ty) : D.operand(Ty);
    D.Memory.store(Stored, D.Memory.offset(To, Index * Size));
  }
}

/// A load whose use may let it be narrowed, widened or folded.
template <const char *const &Use> static void loadAndUse(Draft &D, Type *Ty) {
  LoadInst *Loaded = D.Memory.load(Ty, D.Memory.source(Ty));
  addPromise(D, *Loaded);
  buildPattern(D, Use, Ty, Loaded);
}

static constexpr const char *Narrowing =
    "{{lshr|ashr|shl}(x, {K|8|N})|and(x, {LOW(K)|LOW(8)|LOW(J)-LOW(K)})|"
    "d:trunc(t:{x|lshr(x, {K|8|N})})|w:{zext|sext}(x)|ashr(shl(x, K), K)|"
    "w:zext(x); w:sext(x)|cmp(and(x, C), {0|D})|f:{sitofp|uitofp}(x)}";
static constexpr const char *Rearranging =
    "{{low|high|even|odd|broadcast|reverse|stride}(x)|even(x); odd(x)|"
    "{blend|insert|concat}(x, {y|0})|v:bitcast(x)}";

static void updateInPlace(Draft &D, Type *Ty) {
  Place At = D.Memory.shared(Ty);
  Value *New = buildPattern(
      D,
      "{{add|sub|and|or|xor}(x, {y|C|BIT(K)|-BIT(K)-1})|not(x)|"
      "or(and(x, -BIT(N)), zext(n:y))|or(and(x, LOW(N)), shl(y, N))|"
      "{or|xor}(x, shl(1, and(y, 7)))|select(c, y, x)}",
      Ty, D.Memory.load(Ty, At));
  D.Memory.store(New, At);
}

/// Fields that lie in turns in memory, as in an array of structures.
static void accessSegments(Draft &D, Type *Ty) {
  unsigned Count = D.Rng.pick({2, 2, 2, 3, 4, 4, 5, 8});
  Intrinsic::ID Join =
      Intrinsic::lookupIntrinsicID("llvm.vector.interleave" + utostr(Count));
  Intrinsic::ID Split =
      Intrinsic::lookupIntrinsicID("llvm.vector.deinterleave" + utostr(Count));
  if (!Join || !D.Knobs.isForLinkedLLVM() || !isByteSized(Ty) || !isNative(Ty))
    return;
  Type *Whole = VectorType::get(Ty->getScalarType(), Count * laneCount(Ty),
                                Ty->isScalableTy());
  Place At = D.Memory.shared(Whole);
  if (D.Rng.chance(0.5)) {
    SmallVector<Value *> Fields(Count);
    for (Value *&Field : Fields)
      Field = D.operand(Ty);
    Draft::Scaffolding Hidden(D);
    D.adopt(*D.Memory.store(D.B.CreateIntrinsic(Join, Whole, Fields), At));
    return;
  }
  Value *Fields = nullptr;
  {
    Draft::Scaffolding Hidden(D);
    Fields = D.B.CreateIntrinsic(Split, Whole, {D.Memory.load(Whole, At)});
  }
  for (unsigned Field : seq(Count))
    if (Field == Count - 1 || D.Rng.chance(0.7))
      D.B.CreateExtractValue(Fields, Field);
}

static void loadThroughSelect(Draft &D, Type *Ty) {
  Value *Condition = D.variable(D.B.getInt1Ty());
  Place First = D.Memory.source(Ty), Second = D.Memory.source(Ty);
  if (First.Pointer->getType() != Second.Pointer->getType() ||
      D.Rng.chance(0.5)) {
    Value *IfTrue = D.Memory.load(Ty, First);
    D.B.CreateSelect(Condition, IfTrue, D.Memory.load(Ty, Second));
    return;
  }
  Place Either = {nullptr, std::min(First.Alignment, Second.Alignment)};
  {
    Draft::Scaffolding Hidden(D);
    Either.Pointer = D.B.CreateSelect(Condition, First.Pointer, Second.Pointer);
  }
  D.Memory.load(Ty, Either);
}

static constexpr TypeSet Splittable = Ints.scalars().widths(16, 128, 8);

static constexpr Recipe Idioms[] = {
    {"combine loads", 3, Splittable, combineLoads},
    {"merge stores", 3.5, Splittable, mergeStores},
    {"store neighbours", 3, Numbers.cheapUpTo(128).fixed(), storeNeighbours},
    {"narrow a load", 4, MultiBit.cheapUpTo(256), loadAndUse<Narrowing>},
    {"rearrange a load", 2, Numbers.vectors(), loadAndUse<Rearranging>},
    {"update in place", 2.5, Ints.widths(8, 512, 8), updateInPlace},
    {"segments", 1, Numbers.vectors().cheapUpTo(128), accessSegments},
    {"load through select", 1, Numbers, loadThroughSelect},
};

ArrayRef<Recipe> memoryIdioms() { return Idioms; }

} // namespace iselfuzz::irgen
