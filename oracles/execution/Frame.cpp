#include "oracles/execution/Frame.h"

#include "support/Random.h"
#include "target/profile/TargetSpec.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/IR/DerivedTypes.h"

namespace iselfuzz {

static constexpr uint64_t SlotAlignment = 16;

unsigned Slot::laneBytes() const { return Carrier->getScalarSizeInBits() / 8; }

Frame::Frame(ArrayRef<Type *> Types, const DataLayout &Layout, unsigned VScale,
             uint64_t Reserved)
    : Size(Reserved), VScale(VScale), BigEndian(Layout.isBigEndian()) {
  for (auto [Index, Ty] : enumerate(Types))
    if (!Ty->isVoidTy())
      addSlots(Ty, {.Value = static_cast<unsigned>(Index)}, Layout);
}

static Type *carrierOf(Type *Ty, const DataLayout &Layout) {
  Type *Element = Ty->getScalarType();
  if (Element->isFloatingPointTy())
    return Element;
  uint64_t Width = Layout.getTypeSizeInBits(Element);
  if (Ty->isIntegerTy() || Width > 64)
    Width = alignTo(Width, 64);
  else
    Width = std::max<uint64_t>(PowerOf2Ceil(Width), 8);
  return IntegerType::get(Ty->getContext(), Width);
}

void Frame::addSlots(Type *Ty, Slot Place, const DataLayout &Layout) {
  if (Ty->isAggregateType()) {
    bool IsStruct = Ty->isStructTy();
    uint64_t Count =
        IsStruct ? Ty->getStructNumElements() : Ty->getArrayNumElements();
    Place.Path.push_back(0);
    for (unsigned &Index = Place.Path.back(); Index < Count; ++Index)
      addSlots(Ty->getContainedType(IsStruct ? Index : 0), Place, Layout);
    return;
  }
  if (isVectorTuple(Ty)) {
    for (unsigned Field : seq(cast<TargetExtType>(Ty)->getIntParameter(0))) {
      Place.Field = Field;
      addSlots(Ty->getContainedType(0), Place, Layout);
    }
    return;
  }
  Place.Ty = Ty;
  Place.Carrier = carrierOf(Ty, Layout);
  if (auto *Vector = dyn_cast<FixedVectorType>(Ty)) {
    Place.Lanes = Place.CarrierLanes = Vector->getNumElements();
    if (PowerOf2Ceil(Place.Lanes) * Place.laneBytes() <= 64)
      Place.CarrierLanes = PowerOf2Ceil(Place.Lanes);
  }
  if (auto *Vector = dyn_cast<ScalableVectorType>(Ty)) {
    Place.Lanes = Vector->getMinNumElements() * VScale;
    Place.CarrierLanes = Vector->getMinNumElements() * MaxVScale;
  }
  Place.Offset = alignTo(Size, SlotAlignment);
  Size = Place.laneOffset(Place.CarrierLanes);
  Slots.push_back(std::move(Place));
}

void Frame::write(MutableArrayRef<uint8_t> Bytes, uint64_t Offset,
                  const APInt &Bits) const {
  unsigned Count = Bits.getBitWidth() / 8;
  for (unsigned I = 0; I < Count; ++I)
    Bytes[Offset + (BigEndian ? Count - 1 - I : I)] =
        Bits.extractBitsAsZExtValue(8, 8 * I);
}

std::vector<uint8_t> Frame::pack(ArrayRef<RefValue> Values) const {
  std::vector<uint8_t> Bytes(Size, 0xA5);
  SmallVector<unsigned> LanesDone(Values.size());
  // Seeded by the value alone, so that an input brings its garbage with it.
  auto WithGarbage = [](const APInt &Bits, unsigned Width) {
    APInt Whole = Random(Bits.getRawData()[0]).bits(Width);
    Whole.insertBits(Bits, 0);
    return Whole;
  };
  for (const Slot &Place : Slots)
    for (unsigned I = 0; I < Place.Lanes; ++I) {
      const Lane &Next = Values[Place.Value].Lanes[LanesDone[Place.Value]++];
      write(Bytes, Place.laneOffset(I),
            WithGarbage(Next.Bits, 8 * Place.laneBytes()));
    }
  return Bytes;
}

SmallVector<APInt> Frame::unpack(ArrayRef<uint8_t> Bytes) const {
  SmallVector<APInt> Lanes;
  for (const Slot &Place : Slots)
    for (unsigned Index = 0; Index < Place.Lanes; ++Index) {
      unsigned Count = Place.laneBytes();
      APInt &Bits = Lanes.emplace_back(8 * Count, 0);
      for (unsigned I = 0; I < Count; ++I)
        Bits.insertBits(
            Bytes[Place.laneOffset(Index) + (BigEndian ? Count - 1 - I : I)],
            8 * I, 8);
    }
  return Lanes;
}

} // namespace iselfuzz
