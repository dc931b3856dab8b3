#include "oracles/interp/memory/Contents.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/IR/DerivedTypes.h"

namespace iselfuzz::interp {

unsigned laneWidth(Type *Ty, const DataLayout &Layout) {
  if (Ty->isPtrOrPtrVectorTy())
    return Layout.getPointerSizeInBits(Ty->getPointerAddressSpace());
  return Ty->getScalarSizeInBits();
}

unsigned laneCount(Type *Ty) {
  if (auto *Vector = dyn_cast<FixedVectorType>(Ty))
    return Vector->getNumElements();
  if (Ty->isArrayTy())
    return Ty->getArrayNumElements() * laneCount(Ty->getArrayElementType());
  if (!Ty->isStructTy())
    return !Ty->isVoidTy();
  unsigned Count = 0;
  for (Type *Member : Ty->subtypes())
    Count += laneCount(Member);
  return Count;
}

namespace {
/// Lanes side by side in one integer, with poison told bit by bit.
struct Packed {
  APInt Bits, Unspecified, Poison;
  bool BigEndian;

  Packed(unsigned Width, const DataLayout &Layout)
      : Bits(Width, 0), Unspecified(Width, 0), Poison(Width, 0),
        BigEndian(Layout.isBigEndian()) {}

  unsigned position(unsigned Index, unsigned Count, unsigned Width) const {
    return (BigEndian ? Count - 1 - Index : Index) * Width;
  }

  void setLanes(ArrayRef<Lane> Lanes) {
    bool Spills = false;
    for (auto [Index, Each] : enumerate(Lanes)) {
      unsigned At = position(Index, Lanes.size(), Each.width());
      Bits.insertBits(Each.Bits, At);
      Unspecified.insertBits(Each.Unspecified, At);
      if (!Each.Poison)
        continue;
      Poison.setBits(At, At + Each.width());
      Spills |= Each.width() % 8 != 0;
    }
    // The LangRef packs such lanes as if into one integer, which is then
    // poison.
    if (Spills)
      Unspecified.setAllBits();
  }

  void appendLanes(SmallVectorImpl<Lane> &Lanes, unsigned Count,
                   unsigned Width) const {
    for (unsigned Index = 0; Index < Count; ++Index) {
      unsigned At = position(Index, Count, Width);
      Lanes.push_back(Poison.extractBits(Width, At).isZero()
                          ? Lane{Bits.extractBits(Width, At),
                                 Unspecified.extractBits(Width, At)}
                          : Lane::poison(Width));
    }
  }

  void setBytes(ArrayRef<Cell> Bytes) {
    for (auto [Index, Byte] : enumerate(Bytes)) {
      unsigned At = position(Index, Bytes.size(), 8);
      Bits.insertBits(Byte.Bits, At, 8);
      if (Byte.Unspecified)
        Unspecified.insertBits(Byte.Unspecified, At, 8);
      if (Byte.Poison)
        Poison.insertBits(Byte.Poison, At, 8);
    }
  }

  void getBytes(MutableArrayRef<Cell> Bytes, Cell Note) const {
    for (auto [Index, Byte] : enumerate(Bytes)) {
      unsigned At = position(Index, Bytes.size(), 8);
      Byte = Note;
      Byte.Part = Index;
      Byte.Bits = Bits.extractBitsAsZExtValue(8, At);
      Byte.Unspecified = Unspecified.extractBitsAsZExtValue(8, At);
      Byte.Poison = Poison.extractBitsAsZExtValue(8, At);
    }
  }
};

/// A scalar, or a vector whose lanes share bytes.
struct Piece {
  Type *Ty;
  uint64_t Offset;
  unsigned Count, Width;

  unsigned bits() const { return Count * Width; }
  unsigned bytes() const { return divideCeil(bits(), 8); }
  bool isOddSized() const { return bits() % 8 != 0; }
  bool hasZeroPadding(IntegerPadding Rule) const {
    return Rule == IntegerPadding::Zeros && Ty->isIntegerTy();
  }
  Cell oddSizedNote() const {
    return {.From = Cell::OddSized, .Tag = Width, .Via = Count};
  }
};
} // namespace

static void forEachPiece(Type *Ty, uint64_t Offset, const DataLayout &Layout,
                         function_ref<void(const Piece &)> Visit) {
  if (auto *Struct = dyn_cast<StructType>(Ty)) {
    const StructLayout *Members = Layout.getStructLayout(Struct);
    for (auto [Index, Member] : enumerate(Struct->elements()))
      forEachPiece(Member, Offset + Members->getElementOffset(Index), Layout,
                   Visit);
    return;
  }
  if (Ty->isArrayTy()) {
    Type *Element = Ty->getArrayElementType();
    for (uint64_t Index : seq(Ty->getArrayNumElements()))
      forEachPiece(Element, Offset + Index * Layout.getTypeAllocSize(Element),
                   Layout, Visit);
    return;
  }
  unsigned Count = laneCount(Ty), Width = laneWidth(Ty, Layout);
  if (Width % 8 != 0)
    return Visit({Ty, Offset, Count, Width});
  for (unsigned Index = 0; Index < Count; ++Index)
    Visit({Ty->getScalarType(), Offset + Index * (Width / 8), 1, Width});
}

static Cell nanNote(Type *Ty) {
  return {.From = Cell::NaN, .Tag = Ty->getTypeID()};
}

static Cell noteFor(const Piece &Stored, const Lane &First) {
  if (Stored.isOddSized())
    return Stored.oddSizedNote();
  if (First.IsNaN)
    return nanNote(Stored.Ty);
  const Provenance &Origin = First.Origin;
  if (!Origin || Stored.Count != 1 || !isInt<32>(Origin.Offset))
    return {.From = Cell::Plain};
  return {.From = Origin.InAperture ? Cell::ApertureAddress : Cell::Address,
          .Tag = Origin.Object,
          .Via = Origin.Via,
          .Offset = static_cast<int32_t>(Origin.Offset)};
}

/// Marks the last of a lane's bytes, so that a narrower load misses the note.
constexpr uint32_t LastPart = UINT32_MAX;

/// Whether \p Bytes are all the bytes of one lane that was stored with \p Note.
static bool allCarry(ArrayRef<Cell> Bytes, const Cell &Note) {
  return all_of(enumerate(Bytes), [&](const auto &Each) {
    const Cell &Byte = Each.value();
    bool IsLast = Each.index() + 1 == Bytes.size();
    return Byte.Part == (IsLast ? LastPart : Each.index()) &&
           Byte.From == Note.From && Byte.Tag == Note.Tag &&
           Byte.Via == Note.Via && Byte.Offset == Note.Offset;
  });
}

Cells encode(const RefValue &Value, const DataLayout &Layout,
             IntegerPadding Padding) {
  Cells Bytes(Layout.getTypeStoreSize(Value.Ty), Cell::undef());
  ArrayRef<Lane> Left = Value.Lanes;
  forEachPiece(Value.Ty, 0, Layout, [&](const Piece &Stored) {
    Packed Whole(8 * Stored.bytes(), Layout);
    Whole.setLanes(Left.take_front(Stored.Count));
    // The LangRef lets a store of undef do nothing at all.
    if (!Stored.hasZeroPadding(Padding) || Left.front().Unspecified.isAllOnes())
      Whole.Unspecified.setBitsFrom(Stored.bits());
    auto Own = MutableArrayRef(Bytes).slice(Stored.Offset, Stored.bytes());
    Whole.getBytes(Own, noteFor(Stored, Left.front()));
    Own.back().Part = LastPart;
    Left = Left.drop_front(Stored.Count);
  });
  return Bytes;
}

/// Backends take the padding of an odd-sized value to be as they store it.
static bool hasProperPadding(const Piece &Loaded, ArrayRef<Cell> Bytes,
                             const Packed &Whole, IntegerPadding Padding) {
  if (Loaded.hasZeroPadding(Padding) &&
      (Whole.Bits | Whole.Unspecified | Whole.Poison).isIntN(Loaded.bits()))
    return true;
  auto IsInitial = [](const Cell &Byte) { return Byte.From == Cell::Initial; };
  return allCarry(Bytes, Loaded.oddSizedNote()) ||
         (all_of(Bytes, IsInitial) && Whole.Bits.isIntN(Loaded.bits()));
}

static void recallNote(Lane &Loaded, Type *Ty, ArrayRef<Cell> Bytes) {
  const Cell &Note = Bytes.front();
  if (Loaded.Poison)
    return;
  if (Note.From == Cell::NaN)
    Loaded.IsNaN = allCarry(Bytes, nanNote(Ty));
  // An integer needs provenance only in place of bits that it lacks.
  bool NeedsOrigin =
      Ty->isPointerTy() || (Ty->isIntegerTy() && !Loaded.isExact());
  if (Note.From >= Cell::Address && NeedsOrigin && allCarry(Bytes, Note))
    Loaded.Origin = {Note.Tag, Note.Via, Note.Offset,
                     Note.From == Cell::ApertureAddress};
}

Decoded decode(Type *Ty, ArrayRef<Cell> Bytes, const DataLayout &Layout,
               IntegerPadding Padding) {
  Decoded Result{{Ty, {}}};
  forEachPiece(Ty, 0, Layout, [&](const Piece &Loaded) {
    ArrayRef<Cell> Own = Bytes.slice(Loaded.Offset, Loaded.bytes());
    Packed Whole(8 * Loaded.bytes(), Layout);
    Whole.setBytes(Own);
    if (Loaded.isOddSized() && !hasProperPadding(Loaded, Own, Whole, Padding)) {
      Whole.Poison.setAllBits();
      Result.HasStrayPadding = true;
    }
    Whole.appendLanes(Result.Value.Lanes, Loaded.Count, Loaded.Width);
    recallNote(Result.Value.Lanes.back(), Loaded.Ty, Own);
  });
  return Result;
}

RefValue reinterpret(const RefValue &Value, Type *Ty,
                     const DataLayout &Layout) {
  if (Ty->getScalarType() == Value.Ty->getScalarType())
    return {Ty, Value.Lanes};
  unsigned Count = laneCount(Ty), Width = laneWidth(Ty, Layout);
  Packed Whole(Count * Width, Layout);
  Whole.setLanes(Value.Lanes);
  RefValue Result{Ty, {}};
  Whole.appendLanes(Result.Lanes, Count, Width);
  return Result;
}

} // namespace iselfuzz::interp
