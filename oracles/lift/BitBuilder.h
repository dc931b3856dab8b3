// Builds IR that moves bits about as MIR does, whatever their IR type.

#pragma once

#include "support/Random.h"
#include "target/ops/Operation.h"

#include "llvm/CodeGenTypes/LowLevelType.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/NoFolder.h"

namespace iselfuzz {

/// What stands for the bits that MIR leaves open.
enum class Filler {
  /// `freeze poison`, which the interpreter tracks bit by bit.
  Unspecified,
  Zeros,
  Ones,
  Noise,
};

/// Lane 0 holds a vector's lowest bits, unless regroupedLanes says otherwise.
/// Nothing is constant folded, because the folder is under test.
class BitBuilder : public IRBuilder<NoFolder> {
public:
  BitBuilder(BasicBlock *Start, Filler Fill) : IRBuilder(Start), Fill(Fill) {}

  Module &module() const { return *GetInsertBlock()->getModule(); }
  /// For a scalable vector, these give the least.
  unsigned sizeOf(Type *Ty) const;
  unsigned sizeOf(Value *V) const { return sizeOf(V->getType()); }
  static unsigned laneCount(Type *Ty);

  /// Integers or pointers.
  static Type *typeOf(LLT Ty, LLVMContext &Context);
  Type *typeOf(LLT Ty) { return typeOf(Ty, getContext()); }
  /// The same shape with integer lanes.
  Type *integerType(Type *Ty);
  /// The same shape with floating-point lanes, or null if there are none of
  /// that width.
  static Type *realType(Type *Ty);

  /// Open bits, as the filler has them.
  Value *filler(Type *Ty);
  bool usedFiller() const { return UsedFiller; }
  /// Open bits that no filler makes concrete: for where MIR's rules are
  /// unclear.
  Value *unknown(Type *Ty);

  /// The same bits as a value of \p Ty, which has the same size.
  Value *reinterpret(Value *V, Type *Ty);
  /// The same, with lanes in the order that IR's bitcast gives them.
  Value *bitcast(Value *V, Type *Ty);
  /// Whether reinterpret has joined or split lanes. MIR does not say in which
  /// order that happens on a big-endian target.
  bool regroupedLanes() const { return RegroupedLanes; }
  /// Whether a part of a scalable vector was asked for, and given as poison.
  bool movedScalableBits() const { return MovedScalableBits; }
  Value *asInteger(Value *V) {
    return reinterpret(V, integerType(V->getType()));
  }
  /// A scalar becomes a vector of one lane.
  Value *asVector(Value *V);

  /// These two work lane by lane on integers, and truncate if \p Ty is
  /// narrower.
  Value *zeroExtend(Value *V, Type *Ty);
  Value *anyExtend(Value *V, Type *Ty);
  /// Poison unless \p V is the extension of the result.
  Value *truncateExactly(Value *V, Type *Ty, bool Signed) {
    return CreateTrunc(V, Ty, "", !Signed, Signed);
  }
  /// \p V within what lanes of \p Ty can hold, and narrowed to them.
  Value *saturate(Value *V, Type *Ty, bool FromSigned, bool ToSigned);
  /// Extends each lane from its low \p Bits.
  Value *extendInPlace(Value *V, unsigned Bits, bool Signed);

  /// The low bits of \p V, and open bits above them if \p Ty is larger.
  Value *resize(Value *V, Type *Ty);
  Value *extractBits(Value *Whole, unsigned Offset, Type *Ty);
  Value *insertBits(Value *Whole, Value *Part, unsigned Offset);
  /// \p Parts have one size, and the first is the lowest.
  Value *concatenate(ArrayRef<Value *> Parts, Type *Ty);

  /// A call of an intrinsic that returns the type of its first argument.
  Value *intrinsic(Intrinsic::ID ID, ArrayRef<Value *> Arguments) {
    return CreateIntrinsic(Arguments[0]->getType(), ID, Arguments);
  }
  /// The same, or a unary or binary operator.
  Value *operation(IROpcode Op, ArrayRef<Value *> Operands) {
    return Op.IntrinsicID ? intrinsic(Op.IntrinsicID, Operands)
                          : CreateNAryOp(Op.Opcode, Operands);
  }
  /// \p Number in each lane of the type of \p Like.
  static Constant *constant(Value *Like, uint64_t Number);
  Value *offsetPointer(Value *Base, int64_t Bytes);
  /// An alloca in the entry block.
  AllocaInst *allocate(uint64_t Bytes, Align Alignment);

private:
  Constant *concreteFiller(Type *Ty);
  bool cannotMove(Value *V, Type *Ty);

  const Filler Fill;
  bool UsedFiller = false, RegroupedLanes = false, MovedScalableBits = false;
  Random Noise{0};
  /// What each result of anyExtend was made from.
  DenseMap<Value *, Value *> Extended;
};

} // namespace iselfuzz
