// GlobalISel: any value as a plain integer, and back.

#pragma once

#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"

namespace llvm {

inline LLT withoutPointers(LLT Ty) {
  return Ty.changeElementType(LLT::scalar(Ty.getScalarSizeInBits()));
}

inline Register castToInteger(MachineIRBuilder &B, Register Value) {
  LLT Ty = B.getMRI()->getType(Value);
  if (Ty.isPointerOrPointerVector())
    Value = B.buildPtrToInt(withoutPointers(Ty), Value).getReg(0);
  if (Ty.isVector())
    Value = B.buildBitcast(LLT::scalar(Ty.getSizeInBits()), Value).getReg(0);
  return Value;
}

/// Defines \p Value as the low bits of \p Bits.
inline void castFromInteger(MachineIRBuilder &B, Register Value,
                            Register Bits) {
  LLT Ty = B.getMRI()->getType(Value);
  auto Last = B.buildAnyExtOrTrunc(LLT::scalar(Ty.getSizeInBits()), Bits);
  if (Ty.isVector())
    Last = B.buildBitcast(withoutPointers(Ty), Last);
  if (Ty.isPointerOrPointerVector())
    B.buildIntToPtr(Value, Last);
  else
    B.buildCopy(Value, Last);
}

/// The parts of \p Value, which may be one part itself.
inline SmallVector<Register> splitInto(MachineIRBuilder &B, LLT Part,
                                       Register Value) {
  if (B.getMRI()->getType(Value) == Part)
    return {Value};
  SmallVector<Register> Parts;
  for (const MachineOperand &Def : B.buildUnmerge(Part, Value)->defs())
    Parts.push_back(Def.getReg());
  return Parts;
}

inline Register joinInto(MachineIRBuilder &B, LLT Whole,
                         ArrayRef<Register> Parts) {
  return Parts.size() == 1 ? Parts[0]
                           : B.buildMergeLikeInstr(Whole, Parts).getReg(0);
}

} // namespace llvm
