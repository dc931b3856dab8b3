// The low-level types that MIR cases are made of.

#pragma once

#include "support/LLVM.h"
#include "support/compat/TypeKinds.h"

#include "llvm/CodeGenTypes/LowLevelType.h"
#include "llvm/Support/ScopedPrinter.h"

namespace iselfuzz {

/// The most bits and the most lanes that a value has.
inline constexpr unsigned MaxTypeBits = 1024, MaxLanes = 32;

/// For a scalable vector, these give the least.
inline unsigned bitsOf(LLT Ty) { return Ty.getSizeInBits().getKnownMinValue(); }
inline unsigned bytesOf(LLT Ty) { return (bitsOf(Ty) + 7) / 8; }
inline unsigned widthOf(LLT Ty) { return Ty.getScalarSizeInBits(); }
inline unsigned lanesOf(LLT Ty) {
  return Ty.isVector() ? Ty.getElementCount().getKnownMinValue() : 1;
}

/// \p Lanes of \p Element. One lane is a scalar.
inline LLT vectorOf(unsigned Lanes, LLT Element) {
  return Lanes == 1 ? Element : LLT::fixed_vector(Lanes, Element);
}
/// Integers of \p Width bits, in as many lanes as \p Ty has.
inline LLT withWidth(LLT Ty, unsigned Width) {
  return vectorOf(lanesOf(Ty), LLT::scalar(Width));
}

inline bool isOddWidth(unsigned Width) {
  return !isPowerOf2_32(Width) || Width == 2 || Width == 4;
}

/// Whether the width or the lane count is one that no register has: s4, s24,
/// <3 x s32>.
inline bool isOddType(LLT Ty) {
  return isOddWidth(widthOf(Ty)) || !isPowerOf2_32(lanesOf(Ty));
}

/// Whether \p Ty has the width of an IEEE format, as which it can then be read.
inline bool canBeFloat(LLT Ty) {
  return !Ty.isPointerOrPointerVector() &&
         is_contained({16U, 32U, 64U, 128U}, widthOf(Ty));
}

/// Such as "<4 x s16>", under every version of LLVM.
inline std::string typeName(LLT Ty) { return llvm::to_string(withoutKind(Ty)); }

} // namespace iselfuzz
