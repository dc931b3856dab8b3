// From LLVM 23 on, some backends tell the kinds of a low-level type apart: they
// have i32 and f32 where the others have s32.

#pragma once

#include "support/LLVM.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/CodeGenTypes/LowLevelType.h"
#include "llvm/Config/llvm-config.h"

namespace iselfuzz {

enum class TypeKind : uint8_t { None, Integer, Float };

#if LLVM_VERSION_MAJOR >= 23

/// One switch serves the process. A target machine only ever turns it on.
inline bool typesHaveKinds() { return LLT::getUseExtended(); }
inline void setTypesHaveKinds(bool On) { LLT::setUseExtended(On); }

/// These three speak of the lanes of \p Ty.
inline TypeKind kindOf(LLT Ty) {
  LLT Lane = Ty.getScalarType();
  return Lane.isFloat()     ? TypeKind::Float
         : Lane.isInteger() ? TypeKind::Integer
                            : TypeKind::None;
}

/// Null if the type does not say.
inline const fltSemantics *floatFormatOf(LLT Ty) {
  return kindOf(Ty) == TypeKind::Float
             ? &APFloat::EnumToSemantics(Ty.getScalarType().getFpSemantics())
             : nullptr;
}

inline LLT withoutKind(LLT Ty) {
  if (kindOf(Ty) == TypeKind::None)
    return Ty;
  LLT Lane = LLT::scalar(Ty.getScalarSizeInBits());
  return Ty.isVector() ? LLT::vector(Ty.getElementCount(), Lane) : Lane;
}

#else

inline bool typesHaveKinds() { return false; }
inline void setTypesHaveKinds(bool) {}
inline TypeKind kindOf(LLT) { return TypeKind::None; }
inline const fltSemantics *floatFormatOf(LLT) { return nullptr; }
inline LLT withoutKind(LLT Ty) { return Ty; }

#endif

} // namespace iselfuzz
