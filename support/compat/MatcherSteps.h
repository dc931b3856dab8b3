// What differs between versions in the byte code of SelectionDAG's matcher.

#pragma once

#include "support/LLVM.h"
#include "support/compat/Opcodes.h"

#include "llvm/CodeGen/SelectionDAGISel.h"

namespace iselfuzz::matcher {

/// A type was one byte, and the index of a pattern's coverage two.
inline constexpr bool HasWideTypes = LLVM_VERSION_MAJOR >= 20;
/// A number had its sign in its lowest bit.
inline constexpr bool HasSignedLEB = LLVM_VERSION_MAJOR >= 22;
/// An instruction's operands were listed in place, and not in a second table.
inline constexpr bool HasOperandLists = LLVM_VERSION_MAJOR >= 23;
inline constexpr bool EndsInZero = LLVM_VERSION_MAJOR < 23;

#if LLVM_VERSION_MAJOR >= 21
inline SDValue predicateSubject(SDValue Value) { return Value; }
#else
inline SDNode *predicateSubject(SDValue Value) { return Value.getNode(); }
#endif

/// A step that the linked LLVM lacks has a number that no byte has.
#define HAS(Step) inline constexpr unsigned Step = SelectionDAGISel::OPC_##Step
#define LACKS(Step) inline constexpr unsigned Step = FirstLacking

#if LLVM_VERSION_MAJOR >= 22
LACKS(EmitStringInteger);
#else
HAS(EmitStringInteger);
#endif

// These name a type by its index among those that the hardware mode decides.
#if LLVM_VERSION_MAJOR >= 23
#define BY_MODE HAS
inline MVT typeByMode(const SelectionDAGISel &Selector, unsigned Index) {
  return Selector.getValueTypeForHwMode(Index);
}
#else
#define BY_MODE LACKS
inline MVT typeByMode(const SelectionDAGISel &, unsigned) { return MVT::Other; }
#endif
BY_MODE(CheckTypeByHwMode);
BY_MODE(CheckTypeByHwMode0);
BY_MODE(CheckTypeResByHwMode);
BY_MODE(CheckChild0TypeByHwMode);
BY_MODE(CheckChild7TypeByHwMode);
BY_MODE(CheckChild0TypeByHwMode0);
BY_MODE(CheckChild7TypeByHwMode0);
BY_MODE(EmitIntegerByHwMode);
BY_MODE(EmitRegisterByHwMode);
BY_MODE(EmitRegisterByHwMode2);
BY_MODE(EmitNodeByHwMode);
BY_MODE(MorphNodeToByHwMode);

#undef BY_MODE
#undef HAS
#undef LACKS

} // namespace iselfuzz::matcher
