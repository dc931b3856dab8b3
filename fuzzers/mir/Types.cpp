#include "fuzzers/mir/Types.h"

#include "fuzzers/steering/Steering.h"

#include "llvm/Support/raw_ostream.h"

namespace iselfuzz {

static bool isOddWidth(unsigned Width) {
  return !isPowerOf2_32(Width) || Width == 2 || Width == 4;
}

bool isOddType(LLT Ty) {
  return isOddWidth(widthOf(Ty)) || !isPowerOf2_32(lanesOf(Ty));
}

bool canBeFloat(LLT Ty) {
  return !Ty.isPointerOrPointerVector() &&
         is_contained({16U, 32U, 64U, 128U}, widthOf(Ty));
}

std::string typeName(LLT Ty) {
  std::string Name;
  raw_string_ostream(Name) << Ty;
  return Name;
}

static StringRef typeFamily(LLT Ty) {
  if (Ty.isPointerOrPointerVector())
    return Ty.isVector() ? "pointer-vector" : "pointer";
  if (Ty.isVector())
    return isOddType(Ty) || widthOf(Ty) < 8 || widthOf(Ty) > 64 ? "odd-vector"
                                                                : "vector";
  if (widthOf(Ty) > 64)
    return "wide-scalar";
  return isOddType(Ty) ? "odd-scalar" : "scalar";
}

static std::string elementClass(LLT Element) {
  unsigned Width = widthOf(Element);
  if (Element.isPointer())
    return "p" + std::to_string(Element.getAddressSpace());
  if (Width > 128)
    return Width % 64 == 0 ? "s64n" : "s129+";
  if (!isOddWidth(Width))
    return "s" + std::to_string(Width);
  if (Width < 32)
    return Width < 8 ? "s2-7" : "s9-31";
  return Width < 64 ? "s33-63" : "s65-127";
}

/// A word that \p Ty shares with the types that legalize much as it does.
static std::string typeClass(LLT Ty) {
  std::string Element = elementClass(Ty.getScalarType());
  if (!Ty.isVector())
    return Element;
  if (!isPowerOf2_32(lanesOf(Ty)))
    return "vodd." + Element;
  if (isOddWidth(widthOf(Ty)))
    return "v." + Element;
  unsigned Size = std::clamp(bitsOf(Ty), 32U, 512U);
  return "v" + std::to_string(Size) + "." + Element;
}

std::string traitOf(StringRef FeatureSet, StringRef Operation, LLT Main,
                    LLT Other) {
  std::string MainClass = typeClass(Main), OtherClass;
  SmallVector<StringRef, 4> Words = {typeFamily(Main), MainClass};
  if (Other.isValid() && Other != Main) {
    OtherClass = typeClass(Other);
    // The families of both types say more than the class of either.
    Words = {typeFamily(Main), typeFamily(Other), MainClass, OtherClass};
  }
  return makeTrait(FeatureSet, Operation, Words);
}

static unsigned drawOddWidth(Random &Rng) {
  // Three times a power of two splits in more ways than any other odd width.
  if (Rng.chance(0.35))
    return Rng.pick({24, 48, 96, 192});
  if (Rng.chance(0.55))
    return Rng.pick({4, 7, 12, 31, 33, 40, 56, 63, 65, 72, 80, 127, 160, 384});
  return Rng.between(2, Rng.pick({32, 64, 128, 260}));
}

static LLT drawScalar(Random &Rng) {
  if (Rng.chance(0.45))
    return LLT::scalar(drawOddWidth(Rng));
  return LLT::scalar(Rng.pick(
      {1, 8, 8, 16, 16, 32, 32, 32, 32, 64, 64, 64, 64, 128, 128, 256}));
}

static LLT drawVector(Random &Rng) {
  unsigned Width = Rng.chance(0.8)
                       ? Rng.pick({8, 16, 32, 32, 64})
                       : Rng.pick({1, 1, 4, 7, 12, 24, 33, 48, 96, 128});
  unsigned Lanes =
      Rng.chance(0.3) ? Rng.pick({3, 3, 3, 5, 6, 7, 12}) : Rng.pick({2, 4, 8});
  if (Width >= 8 && !isOddWidth(Width) && Rng.chance(0.4))
    Lanes = Rng.pick({64, 128, 128, 128, 256, 512}) / Width;
  Lanes = std::clamp(Lanes, 2U, std::min(MaxLanes, 512 / Width));
  return vectorOf(Lanes, LLT::scalar(Width));
}

LLT drawType(Random &Rng, ArrayRef<LLT> Pointers) {
  if (Rng.chance(0.06)) {
    LLT Pointer = Rng.chance(0.4) ? Pointers.front() : Rng.pick(Pointers);
    return vectorOf(Rng.pick({1, 1, 1, 2, 2, 3, 4}), Pointer);
  }
  return Rng.chance(0.4) ? drawVector(Rng) : drawScalar(Rng);
}

} // namespace iselfuzz
