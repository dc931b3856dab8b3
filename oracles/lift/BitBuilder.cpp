#include "oracles/lift/BitBuilder.h"

#include "oracles/interp/Interpreter.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/Module.h"

namespace iselfuzz {

unsigned BitBuilder::sizeOf(Type *Ty) const {
  return module().getDataLayout().getTypeSizeInBits(Ty).getKnownMinValue();
}

unsigned BitBuilder::laneCount(Type *Ty) {
  auto *Vector = dyn_cast<VectorType>(Ty);
  return Vector ? Vector->getElementCount().getKnownMinValue() : 1;
}

Type *BitBuilder::typeOf(LLT Ty, LLVMContext &Context) {
  if (Ty.isVector())
    return VectorType::get(typeOf(Ty.getElementType(), Context),
                           Ty.getElementCount());
  if (Ty.isPointer())
    return PointerType::get(Context, Ty.getAddressSpace());
  return IntegerType::get(Context, Ty.getScalarSizeInBits());
}

Type *BitBuilder::integerType(Type *Ty) {
  if (Ty->isIntOrIntVectorTy())
    return Ty;
  return Ty->getWithNewType(getIntNTy(sizeOf(Ty->getScalarType())));
}

Type *BitBuilder::realType(Type *Ty) {
  LLVMContext &Context = Ty->getContext();
  for (Type *Real : {Type::getHalfTy(Context), Type::getFloatTy(Context),
                     Type::getDoubleTy(Context), Type::getX86_FP80Ty(Context),
                     Type::getFP128Ty(Context)})
    if (Real->getScalarSizeInBits() == Ty->getScalarSizeInBits())
      return Ty->getWithNewType(Real);
  return nullptr;
}

Constant *BitBuilder::concreteFiller(Type *Ty) {
  if (Fill == Filler::Zeros)
    return Constant::getNullValue(Ty);
  if (Fill == Filler::Ones)
    return Constant::getAllOnesValue(Ty);
  if (Ty->isScalableTy())
    return ConstantInt::get(Ty, Noise.bits(Ty->getScalarSizeInBits()));
  SmallVector<Constant *> Lanes(laneCount(Ty));
  for (Constant *&Lane : Lanes)
    Lane = getInt(Noise.bits(Ty->getScalarSizeInBits()));
  return Ty->isVectorTy() ? ConstantVector::get(Lanes) : Lanes[0];
}

Value *BitBuilder::unknown(Type *Ty) {
  auto *Frozen = cast<Instruction>(CreateFreeze(PoisonValue::get(Ty)));
  Frozen->setMetadata(OpenBitsMetadata, MDNode::get(getContext(), {}));
  return Frozen;
}

/// Bits of a scalable vector have no fixed place.
bool BitBuilder::cannotMove(Value *V, Type *Ty) {
  bool Scales = V->getType()->isScalableTy();
  bool IsPlainCast = Scales == Ty->isScalableTy() && sizeOf(V) == sizeOf(Ty);
  bool Cannot = (Scales || Ty->isScalableTy()) && !IsPlainCast;
  MovedScalableBits |= Cannot;
  return Cannot;
}

Value *BitBuilder::filler(Type *Ty) {
  UsedFiller = true;
  if (Fill == Filler::Unspecified)
    return unknown(Ty);
  return reinterpret(concreteFiller(integerType(Ty)), Ty);
}

Value *BitBuilder::reinterpret(Value *V, Type *Ty) {
  RegroupedLanes |= laneCount(V->getType()) != laneCount(Ty);
  return bitcast(V, Ty);
}

Value *BitBuilder::bitcast(Value *V, Type *Ty) {
  if (cannotMove(V, Ty))
    return PoisonValue::get(Ty);
  // Undoing a cast keeps what the interpreter knows of a pointer or a NaN.
  for (Value *Earlier = V;;) {
    if (Earlier->getType() == Ty)
      return Earlier;
    if (!isa<BitCastInst, PtrToIntInst, IntToPtrInst>(Earlier))
      break;
    Earlier = cast<CastInst>(Earlier)->getOperand(0);
  }
  if (V->getType()->isPtrOrPtrVectorTy())
    V = CreatePtrToInt(V, integerType(V->getType()));
  if (Ty->isPtrOrPtrVectorTy())
    return CreateIntToPtr(CreateBitCast(V, integerType(Ty)), Ty);
  return CreateBitCast(V, Ty);
}

Value *BitBuilder::asVector(Value *V) {
  if (V->getType()->isVectorTy())
    return V;
  return CreateInsertElement(FixedVectorType::get(V->getType(), 1), V,
                             uint64_t(0));
}

Value *BitBuilder::zeroExtend(Value *V, Type *Ty) {
  if (auto *Known = dyn_cast<ConstantInt>(V))
    return ConstantInt::get(
        Ty, Known->getValue().zextOrTrunc(Ty->getScalarSizeInBits()));
  if (Value *Narrow = Extended.lookup(V); Narrow && Narrow->getType() == Ty)
    return Narrow;
  return CreateZExtOrTrunc(V, Ty);
}

Value *BitBuilder::anyExtend(Value *V, Type *Ty) {
  unsigned Bits = V->getType()->getScalarSizeInBits();
  Value *Low = zeroExtend(V, Ty);
  if (Ty->getScalarSizeInBits() <= Bits)
    return Low;
  Value *High = CreateShl(filler(Ty), Bits);
  Value *Wide = CreateOr(Low, High);
  Extended[Wide] = V;
  return Wide;
}

Value *BitBuilder::saturate(Value *V, Type *Ty, bool FromSigned,
                            bool ToSigned) {
  Type *Wide = V->getType();
  APInt Most = APInt::getLowBitsSet(Wide->getScalarSizeInBits(),
                                    Ty->getScalarSizeInBits() - ToSigned);
  if (FromSigned)
    V = intrinsic(
        Intrinsic::smax,
        {V, ConstantInt::get(
                Wide, ToSigned ? ~Most : APInt::getZero(Most.getBitWidth()))});
  V = intrinsic(FromSigned ? Intrinsic::smin : Intrinsic::umin,
                {V, ConstantInt::get(Wide, Most)});
  return CreateTrunc(V, Wide->getWithNewBitWidth(Ty->getScalarSizeInBits()));
}

Value *BitBuilder::extendInPlace(Value *V, unsigned Bits, bool Signed) {
  Type *Ty = V->getType();
  if (Bits >= Ty->getScalarSizeInBits())
    return V;
  return CreateIntCast(zeroExtend(V, Ty->getWithNewBitWidth(Bits)), Ty, Signed);
}

Value *BitBuilder::resize(Value *V, Type *Ty) {
  if (cannotMove(V, Ty))
    return PoisonValue::get(Ty);
  if (sizeOf(Ty) <= sizeOf(V))
    return extractBits(V, 0, Ty);
  if (Ty->isVectorTy())
    return insertBits(filler(Ty), V, 0);
  Value *Bits = reinterpret(V, getIntNTy(sizeOf(V)));
  return reinterpret(anyExtend(Bits, integerType(Ty)), Ty);
}

Value *BitBuilder::extractBits(Value *Whole, unsigned Offset, Type *Ty) {
  if (cannotMove(Whole, Ty))
    return PoisonValue::get(Ty);
  unsigned Size = sizeOf(Ty);
  if (Size == sizeOf(Whole))
    return reinterpret(Whole, Ty);
  // Whole lanes move as lanes, so that one's poison does not reach the others.
  unsigned LaneSize = sizeOf(Whole->getType()->getScalarType());
  if (Offset % LaneSize == 0 && Size % LaneSize == 0) {
    unsigned First = Offset / LaneSize, Count = Size / LaneSize;
    return reinterpret(
        Count == 1
            ? CreateExtractElement(Whole, First)
            : CreateShuffleVector(Whole, createSequentialMask(First, Count, 0)),
        Ty);
  }
  Value *Bits = reinterpret(Whole, getIntNTy(sizeOf(Whole)));
  if (Offset)
    Bits = CreateLShr(Bits, Offset);
  return reinterpret(zeroExtend(Bits, getIntNTy(Size)), Ty);
}

Value *BitBuilder::insertBits(Value *Whole, Value *Part, unsigned Offset) {
  if (cannotMove(Part, Whole->getType()))
    return PoisonValue::get(Whole->getType());
  Type *Ty = Whole->getType(), *LaneTy = Ty->getScalarType();
  unsigned Size = sizeOf(Part), LaneSize = sizeOf(LaneTy);
  if (Size == sizeOf(Ty))
    return reinterpret(Part, Ty);
  if (Offset % LaneSize == 0 && Size % LaneSize == 0) {
    unsigned First = Offset / LaneSize, Count = Size / LaneSize;
    if (Count == 1)
      return CreateInsertElement(Whole, reinterpret(Part, LaneTy), First);
    unsigned Lanes = laneCount(Ty);
    Value *Padded = CreateShuffleVector(
        reinterpret(Part, FixedVectorType::get(LaneTy, Count)),
        createSequentialMask(0, Count, Lanes - Count));
    SmallVector<int, 16> Mask = createSequentialMask(0, Lanes, 0);
    for (unsigned I = 0; I != Count; ++I)
      Mask[First + I] = Lanes + I;
    return CreateShuffleVector(Whole, Padded, Mask);
  }
  Type *BitsTy = getIntNTy(sizeOf(Ty));
  Value *Kept =
      CreateAnd(reinterpret(Whole, BitsTy),
                ~APInt::getBitsSet(sizeOf(Ty), Offset, Offset + Size));
  Value *Placed = zeroExtend(reinterpret(Part, getIntNTy(Size)), BitsTy);
  if (Offset)
    Placed = CreateShl(Placed, Offset);
  return reinterpret(CreateOr(Kept, Placed), Ty);
}

Value *BitBuilder::concatenate(ArrayRef<Value *> Parts, Type *Ty) {
  unsigned Size = sizeOf(Parts[0]);
  if (Ty->isVectorTy() && Size % sizeOf(Ty->getScalarType()) == 0) {
    Value *Whole = PoisonValue::get(Ty);
    for (auto [Index, Part] : enumerate(Parts))
      Whole = insertBits(Whole, Part, Index * Size);
    return Whole;
  }
  Value *Whole = nullptr;
  for (auto [Index, Part] : enumerate(Parts)) {
    Value *Wide =
        zeroExtend(reinterpret(Part, getIntNTy(Size)), getIntNTy(sizeOf(Ty)));
    Whole = Whole ? CreateOr(Whole, CreateShl(Wide, Index * Size)) : Wide;
  }
  return reinterpret(Whole, Ty);
}

Constant *BitBuilder::constant(Value *Like, uint64_t Number) {
  Type *Ty = Like->getType();
  return ConstantInt::get(
      Ty, APInt(64, Number).zextOrTrunc(Ty->getScalarSizeInBits()));
}

Value *BitBuilder::offsetPointer(Value *Base, int64_t Bytes) {
  if (Bytes == 0)
    return Base;
  Type *IndexTy = module().getDataLayout().getIndexType(Base->getType());
  return CreatePtrAdd(Base, ConstantInt::getSigned(IndexTy, Bytes));
}

AllocaInst *BitBuilder::allocate(uint64_t Bytes, Align Alignment) {
  BasicBlock &Entry = GetInsertBlock()->getParent()->getEntryBlock();
  auto *Object = new AllocaInst(ArrayType::get(getInt8Ty(), Bytes),
                                module().getDataLayout().getAllocaAddrSpace(),
                                nullptr, Alignment);
  Object->insertInto(&Entry, Entry.begin());
  return Object;
}

} // namespace iselfuzz
