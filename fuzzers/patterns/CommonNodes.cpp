// The nodes that IR has a word for, so that nothing need be learnt of them.

#include "fuzzers/ir/Guards.h"
#include "fuzzers/patterns/Composer.h"

#include "llvm/CodeGen/Analysis.h"

namespace iselfuzz::patterns {

using namespace irgen;
using I = Instruction;

Value *Composer::lanewise(const Site &At, const Operation &Op) {
  bool Rotates = At.Opcode == ISD::ROTL || At.Opcode == ISD::ROTR;
  Intrinsic::ID ID = !Rotates                 ? Op.IR.IntrinsicID
                     : At.Opcode == ISD::ROTL ? Intrinsic::fshl
                                              : Intrinsic::fshr;
  if (!At.Ty || (!ID && !Op.IR.Opcode) || Op.isIn(Family::Inexact) ||
      Op.usesFloats() != At.Ty->isFPOrFPVectorTy())
    return nullptr;
  SmallVector<Type *> Types(Op.IR.Opcode == I::FNeg ? 1 : 2, At.Ty);
  if (ID && !Rotates)
    Types = to_vector(Intrinsic::getType(Shop.Context, ID, At.Ty)->params());
  SmallVector<Value *> Operands;
  for (auto [Number, Ty] : enumerate(Types))
    if (!Operands.emplace_back(
            Ty == At.Ty ? operand(At, Number, Ty)
                        : B.getInt1(At.Opcode == ISD::CTLZ_ZERO_POISON ||
                                    At.Opcode == ISD::CTTZ_ZERO_POISON)))
      return nullptr;
  if (Rotates)
    Operands = {Operands[0], Operands[0], Operands[1]};
  Value *Result = ID ? B.CreateIntrinsic(ID, {At.Ty}, Operands)
                     : B.CreateNAryOp(Op.IR.Opcode, Operands);
  auto *Made = cast<Instruction>(Result);
  guard(D, *Made, /*ConstantsOnly=*/Rng.chance(0.7));
  // Many patterns take such an `or` for an addition.
  if (auto *Or = dyn_cast<PossiblyDisjointInst>(Made))
    Or->setIsDisjoint(Rng.chance(0.25));
  return Result;
}

Value *Composer::conversion(const Site &At, const Operation &Op) {
  bool IsSigned = At.Opcode == ISD::FP_TO_SINT_SAT;
  auto Opcode = Op.isIn(Family::SaturatingConversion)
                    ? (IsSigned ? I::FPToSI : I::FPToUI)
                : Op.IR.Opcode ? static_cast<I::CastOps>(Op.IR.Opcode)
                               : I::ZExt;
  Type *To = At.Ty;
  Type *From = operandType(At, 0, [&](Type *Ty) {
    return !To || (Ty != To && CastInst::castIsValid(Opcode, Ty, To));
  });
  if (From && !To)
    To = anyLegalType(
        [&](Type *Ty) { return CastInst::castIsValid(Opcode, From, Ty); });
  Value *Source = To ? operand(At, 0, From) : nullptr;
  if (!Source)
    return nullptr;
  if (Op.IR.IntrinsicID)
    return B.CreateIntrinsic(Op.IR.IntrinsicID, {To, From}, {Source});
  return B.CreateCast(Opcode, Source, To);
}

static CmpInst::Predicate predicateOf(ISD::CondCode Code, bool IsFloat) {
  if (IsFloat)
    return static_cast<CmpInst::Predicate>(Code & ISD::SETTRUE);
  for (CmpInst::Predicate Each : ICmpInst::predicates())
    if (getICmpCondCode(Each) == Code)
      return Each;
  return CmpInst::ICMP_EQ;
}

Value *Composer::comparison(const Site &At) {
  auto Suits = [&](Type *Ty) {
    return !At.Ty ||
           CmpInst::makeCmpResultType(Ty) == CmpInst::makeCmpResultType(At.Ty);
  };
  bool RightTells = At.Operands.size() > 1 && knownType(At.Operands[1]);
  Type *Ty = operandType(At, RightTells, Suits);
  Value *Left = operand(At, 0, Ty), *Right = operand(At, 1, Ty);
  if (!Left || !Right)
    return nullptr;
  bool IsFloat = Ty->isFPOrFPVectorTy();
  const TreeNode &Condition = operandNode(At, 2);
  auto Code =
      static_cast<ISD::CondCode>(Condition.What == TreeNode::CondCode
                                     ? Condition.Value
                                     : Rng.between(ISD::SETOEQ, ISD::SETNE));
  Value *Holds = B.CreateCmp(predicateOf(Code, IsFloat), Left, Right);
  // These codes leave NaNs open.
  if (IsFloat && Code > ISD::SETTRUE)
    cast<Instruction>(Holds)->setHasNoNaNs(true);
  return convert(Holds, At.Ty);
}

Value *Composer::laneMove(const Site &At) {
  bool Extracts = At.Opcode == ISD::EXTRACT_VECTOR_ELT;
  auto *Vector = dyn_cast_or_null<VectorType>(
      !Extracts ? At.Ty : operandType(At, 0, [&](Type *Ty) {
        return Ty->isVectorTy() &&
               (!At.Ty || Ty->getScalarType() == At.Ty ||
                CastInst::castIsValid(I::ZExt, Ty->getScalarType(), At.Ty));
      }));
  if (!Vector)
    return nullptr;
  Type *Lane = Vector->getElementType();
  if (At.Opcode == ISD::SPLAT_VECTOR || At.Opcode == ISD::SCALAR_TO_VECTOR) {
    Value *Scalar = operand(At, 0, Lane);
    if (auto *Fixed = dyn_cast_or_null<Constant>(Scalar))
      return ConstantVector::getSplat(Vector->getElementCount(), Fixed);
    return !Scalar ? nullptr
           : At.Opcode == ISD::SPLAT_VECTOR
               ? B.CreateVectorSplat(Vector->getElementCount(), Scalar)
               : B.CreateInsertElement(Vector, Scalar, uint64_t{0});
  }
  Value *Whole = operand(At, 0, Vector);
  Value *Scalar = Extracts ? Whole : operand(At, 1, Lane);
  Value *Index = operand(At, Extracts ? 1 : 2, Shop.Word);
  if (!Whole || !Scalar || !Index)
    return nullptr;
  Value *Result = Extracts ? B.CreateExtractElement(Whole, Index)
                           : B.CreateInsertElement(Whole, Scalar, Index);
  // A scalable vector may have lanes beyond those that it is sure of.
  guard(D, *cast<Instruction>(Result), /*ConstantsOnly=*/false);
  return convert(Result, At.Ty);
}

Value *Composer::subvector(const Site &At) {
  bool Extracts = At.Opcode == ISD::EXTRACT_SUBVECTOR;
  if (!At.Ty || !At.Ty->isVectorTy())
    return nullptr;
  Type *Other =
      operandType(At, At.Opcode == ISD::INSERT_SUBVECTOR, [&](Type *Ty) {
        Type *Whole = Extracts ? Ty : At.Ty, *Part = Extracts ? At.Ty : Ty;
        return Ty->isVectorTy() &&
               Ty->getScalarType() == At.Ty->getScalarType() &&
               Whole->isScalableTy() == Part->isScalableTy() &&
               (At.Opcode == ISD::CONCAT_VECTORS
                    ? laneCount(Whole) == 2 * laneCount(Part)
                    : laneCount(Whole) > laneCount(Part));
      });
  if (!Other)
    return nullptr;
  unsigned Part = laneCount(Extracts ? At.Ty : Other);
  unsigned Whole = laneCount(Extracts ? Other : At.Ty);
  uint64_t First = choiceFor(operandNode(At, Extracts ? 1 : 2))
                       .value_or(Part * Rng.below(Whole / Part));
  Value *Left =
      operand(At, 0, At.Opcode == ISD::INSERT_SUBVECTOR ? At.Ty : Other);
  if (!Left)
    return nullptr;
  if (Extracts)
    return B.CreateExtractVector(At.Ty, Left, B.getInt64(First));
  if (At.Opcode == ISD::CONCAT_VECTORS) {
    Left = B.CreateInsertVector(At.Ty, PoisonValue::get(At.Ty), Left,
                                B.getInt64(0));
    First = Part;
  }
  Value *Right = operand(At, 1, Other);
  return Right ? B.CreateInsertVector(At.Ty, Left, Right, B.getInt64(First))
               : nullptr;
}

/// What a value of type \p Ty is in memory. Null if it has no layout there.
Type *Composer::inMemory(const Site &At, Type *Ty, unsigned &Extension) {
  if (!Ty)
    return nullptr;
  unsigned Whole = Ty->getScalarSizeInBits();
  AccessForm Form{ISD::NON_EXTLOAD, Whole};
  bool IsPlain = At.Opcode == ISD::LOAD || At.Opcode == ISD::STORE;
  if (std::optional<int64_t> Choice = choiceFor(At.Node))
    Form = AccessForm::ofChoice(*Choice);
  else if (Ty->isIntOrIntVectorTy() && Whole > 8 &&
           Rng.chance(IsPlain ? 0.05 : 0.6))
    Form = {Rng.pick({ISD::SEXTLOAD, ISD::ZEXTLOAD}),
            std::max(Whole >> Rng.between(1, 3), 8U)};
  Extension = Form.Extension;
  if (Form.LaneBits < Whole)
    Ty = Ty->isIntOrIntVectorTy()
             ? Ty->getWithNewBitWidth(Form.LaneBits)
             : Ty->getWithNewType(
                   Shop.typeOf(MVT::getFloatingPointVT(Form.LaneBits)));
  return Ty->isScalableTy() && !isByteSized(Ty) ? nullptr : Ty;
}

/// As much as the addresses of Leaves.cpp have.
static Align alignmentOf(Type *Ty, const DataLayout &Layout, Random &Rng) {
  uint64_t Lane = Layout.getTypeStoreSize(Ty->getScalarType());
  uint64_t All = Layout.getTypeStoreSize(Ty).getKnownMinValue();
  return commonAlignment(Align(32),
                         Ty->isScalableTy() || Rng.chance(0.15) ? Lane : All);
}

/// Only a predicate tells that a pattern is for nontemporal accesses.
static Instruction *nowAndThenNontemporal(Instruction *Access, Draft &D) {
  if (D.Rng.chance(0.08))
    Access->setMetadata(LLVMContext::MD_nontemporal,
                        MDNode::get(D.B.getContext(),
                                    ConstantAsMetadata::get(D.B.getInt32(1))));
  return Access;
}

Value *Composer::load(const Site &At) {
  unsigned Extension = 0;
  Type *Stored = inMemory(At, At.Ty, Extension);
  Value *Pointer = Stored ? address(At, 1, Stored) : nullptr;
  if (!Pointer)
    return nullptr;
  Align Alignment = alignmentOf(Stored, Shop.Layout, Rng);
  Value *Loaded = nullptr;
  if (At.Opcode == ISD::LOAD) {
    Loaded = nowAndThenNontemporal(
        B.CreateAlignedLoad(Stored, Pointer, Alignment), D);
  } else if (Stored->isVectorTy()) {
    Value *Mask = operand(At, 3, CmpInst::makeCmpResultType(Stored));
    Value *Rest = Stored == At.Ty && !Stored->isScalableTy()
                      ? operand(At, 4, Stored)
                      : Constant::getNullValue(Stored);
    if (Mask && Rest)
      Loaded = B.CreateMaskedLoad(Stored, Pointer, Alignment, Mask, Rest);
  }
  if (!Loaded || Stored == At.Ty)
    return Loaded;
  return B.CreateCast(Stored->isFPOrFPVectorTy()   ? I::FPExt
                      : Extension == ISD::SEXTLOAD ? I::SExt
                                                   : I::ZExt,
                      Loaded, At.Ty);
}

Value *Composer::store(const Site &At) {
  unsigned Extension = 0;
  Type *Ty = operandType(At, 1, [](Type *) { return true; });
  Type *Stored = inMemory(At, Ty, Extension);
  Value *Pointer = Stored ? address(At, 2, Stored) : nullptr;
  Value *Data = Pointer ? operand(At, 1, Ty) : nullptr;
  if (!Data)
    return nullptr;
  Data = B.CreateCast(Ty->isFPOrFPVectorTy() ? I::FPTrunc : I::Trunc, Data,
                      Stored);
  Align Alignment = alignmentOf(Stored, Shop.Layout, Rng);
  if (At.Opcode == ISD::STORE)
    return nowAndThenNontemporal(B.CreateAlignedStore(Data, Pointer, Alignment),
                                 D);
  Value *Mask = Ty->isVectorTy()
                    ? operand(At, 4, CmpInst::makeCmpResultType(Ty))
                    : nullptr;
  return Mask ? B.CreateMaskedStore(Data, Pointer, Alignment, Mask) : nullptr;
}

static std::optional<AtomicRMWInst::BinOp> updateOf(unsigned Opcode) {
  // clang-format off
  switch (Opcode) {
  case ISD::ATOMIC_SWAP: return AtomicRMWInst::Xchg;
  case ISD::ATOMIC_LOAD_ADD: return AtomicRMWInst::Add;
  case ISD::ATOMIC_LOAD_SUB: return AtomicRMWInst::Sub;
  case ISD::ATOMIC_LOAD_AND: case ISD::ATOMIC_LOAD_CLR: return AtomicRMWInst::And;
  case ISD::ATOMIC_LOAD_NAND: return AtomicRMWInst::Nand;
  case ISD::ATOMIC_LOAD_OR: return AtomicRMWInst::Or;
  case ISD::ATOMIC_LOAD_XOR: return AtomicRMWInst::Xor;
  case ISD::ATOMIC_LOAD_MIN: return AtomicRMWInst::Min;
  case ISD::ATOMIC_LOAD_MAX: return AtomicRMWInst::Max;
  case ISD::ATOMIC_LOAD_UMIN: return AtomicRMWInst::UMin;
  case ISD::ATOMIC_LOAD_UMAX: return AtomicRMWInst::UMax;
  default: return std::nullopt;
  }
  // clang-format on
}

Value *Composer::atomic(const Site &At) {
  using enum AtomicOrdering;
  bool Stores = At.Opcode == ISD::ATOMIC_STORE;
  Type *Ty = At.Ty && !Stores ? At.Ty
                              : operandType(At, Stores ? 1 : 2, [](Type *Each) {
                                  return Each->isIntegerTy();
                                });
  unsigned Extension = 0;
  Type *Stored =
      Ty && Ty->isIntegerTy() ? inMemory(At, Ty, Extension) : nullptr;
  Value *Pointer = Stored ? address(At, Stores ? 2 : 1, Stored) : nullptr;
  if (!Pointer || !isByteSized(Stored))
    return nullptr;
  Align Whole(Stored->getIntegerBitWidth() / 8);
  Value *Old = nullptr;
  if (At.Opcode == ISD::ATOMIC_LOAD) {
    LoadInst *Load = B.CreateAlignedLoad(Stored, Pointer, Whole);
    Load->setAtomic(Rng.pick({Monotonic, Acquire, SequentiallyConsistent}));
    Old = Load;
  } else if (Value *Data = operand(At, Stores ? 1 : 2, Stored); !Data) {
    return nullptr;
  } else if (Stores) {
    StoreInst *Store = B.CreateAlignedStore(Data, Pointer, Whole);
    Store->setAtomic(Rng.pick({Monotonic, Release, SequentiallyConsistent}));
    return Store;
  } else {
    AtomicOrdering Order = Rng.pick(
        {Monotonic, Acquire, Release, AcquireRelease, SequentiallyConsistent});
    if (std::optional<AtomicRMWInst::BinOp> Update = updateOf(At.Opcode))
      Old = B.CreateAtomicRMW(*Update, Pointer, Data, Whole, Order);
    else
      Old = B.CreateExtractValue(B.CreateAtomicCmpXchg(Pointer, Data,
                                                       D.addParameter(Stored),
                                                       Whole, Order, Monotonic),
                                 0);
  }
  return B.CreateIntCast(Old, Ty, Extension == ISD::SEXTLOAD);
}

Value *Composer::commonNode(const Site &At) {
  switch (At.Opcode) {
  case ISD::UNDEF:
    return At.Ty ? PoisonValue::get(At.Ty) : nullptr;
  case ISD::SETCC:
    return comparison(At);
  case ISD::SELECT:
  case ISD::VSELECT: {
    if (!At.Ty)
      return nullptr;
    Value *Holds =
        operand(At, 0,
                At.Opcode == ISD::SELECT ? B.getInt1Ty()
                                         : CmpInst::makeCmpResultType(At.Ty));
    Value *Then = operand(At, 1, At.Ty), *Else = operand(At, 2, At.Ty);
    return Holds && Then && Else ? B.CreateSelect(Holds, Then, Else) : nullptr;
  }
  case ISD::SIGN_EXTEND_INREG: {
    const TreeNode &From = operandNode(At, 1);
    Type *Narrow =
        From.What == TreeNode::TypeOperand
            ? Shop.typeOf(static_cast<MVT::SimpleValueType>(From.Value))
            : nullptr;
    Value *Wide = operand(At, 0, At.Ty);
    if (!Wide || !Narrow || !CastInst::castIsValid(I::SExt, Narrow, At.Ty))
      return nullptr;
    return B.CreateSExt(B.CreateTrunc(Wide, Narrow), At.Ty);
  }
  case ISD::SPLAT_VECTOR:
  case ISD::SCALAR_TO_VECTOR:
  case ISD::EXTRACT_VECTOR_ELT:
  case ISD::INSERT_VECTOR_ELT:
    return laneMove(At);
  case ISD::EXTRACT_SUBVECTOR:
  case ISD::INSERT_SUBVECTOR:
  case ISD::CONCAT_VECTORS:
    return subvector(At);
  case ISD::LOAD:
  case ISD::MLOAD:
    return load(At);
  case ISD::STORE:
  case ISD::MSTORE:
    return store(At);
  case ISD::ATOMIC_LOAD:
  case ISD::ATOMIC_STORE:
  case ISD::ATOMIC_CMP_SWAP:
    return atomic(At);
  default:
    break;
  }
  if (updateOf(At.Opcode))
    return atomic(At);
  using enum TypeRule;
  for (const Operation &Op : operations()) {
    if (Op.Node != At.Opcode || Op.Since > Shop.Knobs.LLVMVersion)
      continue;
    if (is_contained(
            {Integer, ByteSwap, Divide, Shift, Rotate, Count, Float, CopySign},
            Op.Rule))
      return lanewise(At, Op);
    if (is_contained({Extend, Truncate, Bitcast, FloatExtend, FloatTruncate,
                      FloatToInteger, IntegerToFloat},
                     Op.Rule))
      return conversion(At, Op);
  }
  return nullptr;
}

} // namespace iselfuzz::patterns
