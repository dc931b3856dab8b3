// The low-level types that MIR cases are made of.

#pragma once

#include "support/Random.h"

#include "llvm/CodeGenTypes/LowLevelType.h"

#include <string>

namespace iselfuzz {

/// The most bits and the most lanes that a value has.
inline constexpr unsigned MaxTypeBits = 1024, MaxLanes = 32;

inline unsigned bitsOf(LLT Ty) { return Ty.getSizeInBits().getFixedValue(); }
inline unsigned bytesOf(LLT Ty) { return (bitsOf(Ty) + 7) / 8; }
inline unsigned widthOf(LLT Ty) { return Ty.getScalarSizeInBits(); }
inline unsigned lanesOf(LLT Ty) {
  return Ty.isVector() ? Ty.getNumElements() : 1;
}

/// \p Lanes of \p Element. One lane is a scalar.
inline LLT vectorOf(unsigned Lanes, LLT Element) {
  return Lanes == 1 ? Element : LLT::fixed_vector(Lanes, Element);
}
/// Integers of \p Width bits, in as many lanes as \p Ty has.
inline LLT withWidth(LLT Ty, unsigned Width) {
  return vectorOf(lanesOf(Ty), LLT::scalar(Width));
}

/// Whether the width or the lane count is one that no register has: s4, s24,
/// <3 x s32>.
bool isOddType(LLT Ty);

/// Whether \p Ty has the width of an IEEE format, as which it can then be read.
bool canBeFloat(LLT Ty);

/// Such as "<4 x s16>".
std::string typeName(LLT Ty);

/// The steering trait of \p Operation on these types. It names their classes,
/// such as "odd-scalar s33-63", and not each width. \p Other may be invalid.
std::string traitOf(StringRef FeatureSet, StringRef Operation, LLT Main,
                    LLT Other = LLT());

/// Any type at all. \p Pointers are the target's, the commonest first.
LLT drawType(Random &Rng, ArrayRef<LLT> Pointers);

} // namespace iselfuzz
