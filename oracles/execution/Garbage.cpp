#include "oracles/execution/Garbage.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Type.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

static auto slotsOf(const Frame &Layout, unsigned Index) {
  return make_filter_range(
      Layout.Slots, [=](const Slot &Place) { return Place.Value == Index; });
}

/// Extends each lane of \p Argument to its carrier, and zeroes the spare lanes.
static void clean(const Frame &Layout, MutableArrayRef<uint8_t> Bytes,
                  unsigned Index, const RefValue &Argument, bool Signed) {
  const Lane *Next = Argument.Lanes.begin();
  for (const Slot &Place : slotsOf(Layout, Index)) {
    unsigned Width = 8 * Place.laneBytes();
    // A scalable vector is loaded without the rest of its slot.
    for (unsigned I :
         seq(Place.Ty->isScalableTy() ? Place.Lanes : Place.CarrierLanes)) {
      APInt Bits = I < Place.Lanes ? Next++->Bits : APInt(Width, 0);
      Layout.write(Bytes, Place.laneOffset(I),
                   Signed ? Bits.sext(Width) : Bits.zext(Width));
    }
  }
}

/// Such as "argument 1 (i8) is truncated from 0x5A3C9E01".
static std::string describe(const Frame &Layout, ArrayRef<uint8_t> Bytes,
                            unsigned Index, Type *Ty) {
  constexpr size_t MaxLanes = 8;
  SmallVector<APInt> Carried = Layout.unpack(Bytes);
  SmallVector<std::string> Shown;
  bool HasSpareLanes = false, HasSpareBits = false;
  const APInt *Next = Carried.begin();
  for (const Slot &Place : Layout.Slots) {
    ArrayRef<APInt> Lanes(std::exchange(Next, Next + Place.Lanes), Place.Lanes);
    if (Place.Value != Index)
      continue;
    HasSpareLanes |= Place.CarrierLanes > Place.Lanes;
    HasSpareBits |= Place.Ty->isIntOrIntVectorTy() &&
                    Place.Carrier != Place.Ty->getScalarType();
    for (const APInt &Bits : Lanes) {
      std::string Digits = toString(Bits, 16, /*Signed=*/false);
      Digits.insert(0, Bits.getBitWidth() / 4 - Digits.size(), '0');
      Shown.push_back("0x" + Digits);
    }
  }
  if (Shown.size() > MaxLanes) {
    Shown.resize(MaxLanes);
    Shown.emplace_back("...");
  }
  std::string Text = formatv("argument {0} ({1})", Index + 1, *Ty);
  if (HasSpareBits)
    Text += " is truncated from " +
            (Shown.size() == 1 ? Shown[0] : "<" + join(Shown, ", ") + ">");
  if (HasSpareLanes && !Ty->isScalableTy())
    Text += formatv("{0} is followed by lanes of 0xA5 bytes",
                    HasSpareBits ? " and" : "");
  return Text;
}

std::string findGarbage(const Frame &Layout, ArrayRef<RefValue> Arguments,
                        function_ref<bool(std::vector<uint8_t>)> RunsRight) {
  const std::vector<uint8_t> Dirty = Layout.pack(Arguments);
  // Wrong code may count on either extension.
  for (bool Signed : {false, true}) {
    auto Cleaned = [&](ArrayRef<unsigned> Indices) {
      std::vector<uint8_t> Bytes = Dirty;
      for (unsigned Index : Indices)
        clean(Layout, Bytes, Index, Arguments[Index], Signed);
      return Bytes;
    };
    SmallVector<unsigned> Needed;
    for (unsigned Index : seq<unsigned>(Arguments.size()))
      if (Cleaned(Index) != Dirty)
        Needed.push_back(Index);
    if (Needed.empty() || !RunsRight(Cleaned(Needed)))
      continue;
    for (unsigned Index : to_vector(Needed)) {
      SmallVector<unsigned> Rest = Needed;
      erase(Rest, Index);
      if (!Rest.empty() && RunsRight(Cleaned(Rest)))
        Needed = Rest;
    }
    SmallVector<std::string> Parts;
    for (unsigned Index : Needed)
      Parts.push_back(describe(Layout, Dirty, Index, Arguments[Index].Ty));
    return formatv("{0}; the code is right with {1} in the extra bits",
                   join(Parts, ", "), Signed ? "copies of the sign" : "zeros");
  }
  return {};
}

} // namespace iselfuzz
