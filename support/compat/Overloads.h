// What differs between versions in the descriptions of intrinsics' types.

#pragma once

#include "support/LLVM.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Intrinsics.h"

namespace iselfuzz {

/// What a type that an intrinsic is overloaded on must be.
struct OverloadRule {
  enum { AnyLane, Integer, Float, Pointer } Lane = AnyLane;
  enum { AnyShape, Vector, Scalar } Shape = AnyShape;
};

using TypeDescriptor = Intrinsic::IITDescriptor;

#if LLVM_VERSION_MAJOR >= 23

/// The kinds of descriptor whose type follows from an overloaded one.
namespace derived {
inline constexpr auto Extended = TypeDescriptor::Extend,
                      Truncated = TypeDescriptor::Trunc,
                      Halved = TypeDescriptor::Subdivide2,
                      Quartered = TypeDescriptor::Subdivide4,
                      Element = TypeDescriptor::VecElement;
} // namespace derived

inline unsigned overloadIndex(const TypeDescriptor &Part) {
  return Part.getOverloadIndex();
}

/// Nothing if \p Part is no overloaded type of its own.
inline std::optional<OverloadRule> overloadRule(const TypeDescriptor &Part) {
  using Rule = OverloadRule;
  if (Part.Kind == TypeDescriptor::VecOfAnyPtrsToElt)
    return Rule{Rule::Pointer, Rule::Vector};
  if (Part.Kind != TypeDescriptor::Overloaded)
    return std::nullopt;
  auto [Shape, Lane] = Part.getOverloadConstraints();
  return Rule{Lane == TypeDescriptor::EC_Integer   ? Rule::Integer
              : Lane == TypeDescriptor::EC_Float   ? Rule::Float
              : Lane == TypeDescriptor::EC_Pointer ? Rule::Pointer
                                                   : Rule::AnyLane,
              Shape == TypeDescriptor::VC_Vector   ? Rule::Vector
              : Shape == TypeDescriptor::VC_Scalar ? Rule::Scalar
                                                   : Rule::AnyShape};
}

/// False if no overloads give \p ID that \p Signature.
inline bool findOverloads(Intrinsic::ID ID, FunctionType *Signature,
                          SmallVectorImpl<Type *> &Overloads) {
  return Intrinsic::isSignatureValid(ID, Signature, Overloads);
}

#else

namespace derived {
inline constexpr auto Extended = TypeDescriptor::ExtendArgument,
                      Truncated = TypeDescriptor::TruncArgument,
                      Halved = TypeDescriptor::Subdivide2Argument,
                      Quartered = TypeDescriptor::Subdivide4Argument,
                      Element = TypeDescriptor::VecElementArgument;
} // namespace derived

inline unsigned overloadIndex(const TypeDescriptor &Part) {
  return Part.getArgumentNumber();
}

inline std::optional<OverloadRule> overloadRule(const TypeDescriptor &Part) {
  using Rule = OverloadRule;
  if (Part.Kind == TypeDescriptor::VecOfAnyPtrsToElt)
    return Rule{Rule::Pointer, Rule::Vector};
  if (Part.Kind != TypeDescriptor::Argument)
    return std::nullopt;
  // clang-format off
  switch (Part.getArgumentKind()) {
  case TypeDescriptor::AK_Any: return Rule{};
  case TypeDescriptor::AK_AnyInteger: return Rule{Rule::Integer};
  case TypeDescriptor::AK_AnyFloat: return Rule{Rule::Float};
  case TypeDescriptor::AK_AnyVector: return Rule{Rule::AnyLane, Rule::Vector};
  case TypeDescriptor::AK_AnyPointer: return Rule{Rule::Pointer, Rule::Scalar};
  default: return std::nullopt;
  }
  // clang-format on
}

inline bool findOverloads(Intrinsic::ID ID, FunctionType *Signature,
                          SmallVectorImpl<Type *> &Overloads) {
  return Intrinsic::getIntrinsicSignature(ID, Signature, Overloads);
}

#endif

} // namespace iselfuzz
