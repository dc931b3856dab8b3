// The type rules that the opcode table refers to.

#pragma once

#include "fuzzers/mir/Opcodes.h"

namespace iselfuzz::rules {

inline bool anyType(LLT) { return true; }
inline bool isInteger(LLT Ty) { return !Ty.isPointerOrPointerVector(); }
inline bool isScalar(LLT Ty) { return Ty.isScalar(); }
inline bool isVector(LLT Ty) { return Ty.isVector(); }
inline bool isPointer(LLT Ty) { return Ty.isPointerOrPointerVector(); }
/// For the opcodes that have no type to choose.
inline bool isS32(LLT Ty) { return Ty == LLT::scalar(32); }

/// The lanes of \p Ty at each of \p Widths that lies in [Least, Most].
inline TypeList atWidths(LLT Ty, ArrayRef<unsigned> Widths, unsigned Least = 1,
                         unsigned Most = MaxTypeBits) {
  TypeList Types;
  for (unsigned Width : Widths)
    if (Width >= Least && Width <= Most)
      Types.push_back(withWidth(Ty, Width));
  return Types;
}

/// One operand of the main type, and a result of the other.
inline void emitConversion(Body &Out, const Shape &I) {
  Out.result(
      Out.B.buildInstr(I.Opcode, {I.Other}, {Out.operand(I.Main)}).getReg(0));
}

// ArithmeticRules.cpp
extern const Rule Integer, ByteSwap, Divide, Shift, Rotate, Count, Overflow,
    FixedPoint, SignExtendInReg, BitField, Assert, Compare, ThreeWay, Select,
    Reduce, Float, FloatCompare, FloatClass, FloatExtend, FloatTruncate,
    FloatToInteger, FloatToLong, IntegerToFloat, CopySign, FloatScale,
    FloatSplit, FloatReduce, OrderedReduce;

// ArtifactRules.cpp
extern const Rule Constant, FloatConstant, Undefined, Copy, Extend, Truncate,
    SaturatingTruncate, Bitcast, Merge, Unmerge, BuildVector, BuildVectorTrunc,
    Concat, Extract, Insert, ExtractSubvector, InsertSubvector, ExtractElement,
    InsertElement, Shuffle, Compress;

// ControlRules.cpp
extern const Rule Phi, JumpTable;

// MemoryRules.cpp
extern const Rule Load, ExtendingLoad, Store, IndexedLoad, IndexedExtendingLoad,
    IndexedStore, AtomicInteger, AtomicFloat, CompareExchange, Fence, Prefetch,
    Transfer, Fill, PointerAdd, PointerMask, PointerToInteger, IntegerToPointer,
    SpaceCast, AssertAlign, ConstantPool, DynamicStack;

} // namespace iselfuzz::rules
