// What ISD's arithmetic and branches mean, where GlobalISel has no twin in the
// same form.

#include "oracles/lift/dag/NodeLifter.h"
#include "support/compat/Opcodes.h"

namespace iselfuzz {

static Value *mergeValues(NodeLifter &L) {
  unsigned Results = L.count() / 2;
  for (unsigned Index : seq(Results))
    L.set(Index, L.bits(Results + Index));
  return nullptr;
}

/// The type legalizer holds an x86_fp80 in more bits than it has.
static Value *bitcast(NodeLifter &L) {
  if (L.B.sizeOf(L.type(0)) == L.B.sizeOf(L.type(1)))
    return L.bits(1);
  return L.Node->IsStandIn ? L.B.resize(L.bits(1), L.type(0))
                           : L.failOn(IllTyped);
}

static Value *truncate(NodeLifter &L) {
  if (L.width(0) > L.width(1) || L.lanes(0) != L.lanes(1))
    return L.failOn(L.Node->IsStandIn ? "of mismatched types" : IllTyped);
  return L.flagged(L.B.CreateTrunc(L.integer(1), L.type(0)));
}

static Value *half(NodeLifter &L) {
  return L.B.extractBits(L.integer(1), L.immediate(2) * L.width(0), L.type(0));
}

static bool isReal(NodeLifter &L, unsigned Index) {
  return L.realType(Index)->isFPOrFPVectorTy();
}

static Value *compare(NodeLifter &L) {
  if (L.lanes(0) != L.lanes(1))
    return L.failOn("of mismatched types");
  return L.boolean(L.compare(1, 2, 3), 0, isReal(L, 1));
}

static Value *compareAndSelect(NodeLifter &L) {
  Value *Condition = L.compare(1, 2, 5);
  L.B.clearFastMathFlags();
  return L.B.CreateSelect(Condition, L.bits(3), L.bits(4));
}

/// Compares the high halves of two numbers, whose low halves gave a borrow.
static Value *compareWithBorrow(NodeLifter &L) {
  BitBuilder &B = L.B;
  auto Code = static_cast<ISD::CondCode>(L.source(4).Number);
  if (!is_contained({ISD::SETLT, ISD::SETULT, ISD::SETGE, ISD::SETUGE}, Code))
    return L.failOn("with an unusual comparison");
  bool Signed = ISD::isSignedIntSetCC(Code);
  Type *Wide = B.getIntNTy(L.width(1) + 2);
  Value *Left = B.CreateIntCast(L.integer(1), Wide, Signed),
        *Right = B.CreateIntCast(L.integer(2), Wide, Signed);
  Value *Less = B.CreateICmpSLT(
      Left, B.CreateAdd(Right, B.CreateZExt(L.condition(3), Wide)));
  return L.boolean(
      Code == ISD::SETLT || Code == ISD::SETULT ? Less : B.CreateNot(Less), 0);
}

template <bool Signed> static Value *multiplyWhole(NodeLifter &L) {
  BitBuilder &B = L.B;
  Type *Wide = L.type(0)->getExtendedType();
  Value *Left = B.CreateIntCast(L.integer(2), Wide, Signed);
  Value *Product =
      B.CreateMul(Left, B.CreateIntCast(L.integer(3), Wide, Signed));
  L.set(1, B.CreateTrunc(B.CreateLShr(Product, L.width(0)), L.type(0)));
  return B.CreateTrunc(Product, L.type(0));
}

template <Instruction::BinaryOps Op> static Value *withGlue(NodeLifter &L) {
  BitBuilder &B = L.B;
  Type *Wide = B.getIntNTy(L.width(0) + 1);
  Value *Exact = B.CreateZExt(L.integer(2), Wide);
  for (unsigned Index : seq(3U, L.count()))
    Exact = B.CreateBinOp(Op, Exact, B.CreateZExt(L.integer(Index), Wide));
  L.set(1, B.CreateIsNeg(Exact));
  return B.CreateTrunc(Exact, L.type(0));
}

template <Instruction::BinaryOps Op> static Value *shiftParts(NodeLifter &L) {
  BitBuilder &B = L.B;
  Type *Wide = L.type(0)->getExtendedType();
  Value *Whole = B.concatenate({L.integer(2), L.integer(3)}, Wide);
  Value *Shifted =
      L.mayBePoison(B.CreateBinOp(Op, Whole, B.zeroExtend(L.integer(4), Wide)));
  L.set(1, B.extractBits(Shifted, L.width(0), L.type(0)));
  return B.extractBits(Shifted, 0, L.type(0));
}

static Value *parity(NodeLifter &L) {
  return L.B.CreateAnd(L.as(ISD::CTPOP, {1}), 1);
}

template <bool Signed> static Value *toIntegerSaturating(NodeLifter &L) {
  Value *Narrow = L.B.CreateIntrinsic(
      L.type(0)->getWithNewBitWidth(L.immediate(2)),
      Signed ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat, {L.real(1)});
  return L.B.CreateIntCast(Narrow, L.type(0), Signed);
}

template <Type *(*Short)(LLVMContext &)>
static Value *fromShortFloat(NodeLifter &L) {
  Value *Bits = L.B.zeroExtend(L.integer(1), L.type(1)->getWithNewBitWidth(16));
  return L.B.CreateFPCast(
      L.B.reinterpret(Bits, L.type(1)->getWithNewType(Short(L.B.getContext()))),
      L.realType(0));
}

template <Type *(*Short)(LLVMContext &)>
static Value *toShortFloat(NodeLifter &L) {
  Value *Rounded = L.B.CreateFPCast(
      L.real(1), L.type(1)->getWithNewType(Short(L.B.getContext())));
  return L.B.zeroExtend(L.B.asInteger(Rounded), L.type(0));
}

template <CmpInst::Predicate Predicate> static Value *firstIf(NodeLifter &L) {
  return L.B.CreateSelect(L.B.CreateFCmp(Predicate, L.real(1), L.real(2)),
                          L.real(1), L.real(2));
}

static Value *jump(NodeLifter &L) {
  L.B.CreateBr(L.Frame.StartOf(L.source(0).Number));
  L.B.SetInsertPoint(BasicBlock::Create(L.B.getContext(), "",
                                        L.B.GetInsertBlock()->getParent()));
  return nullptr;
}

static Value *branch(NodeLifter &L) {
  L.branchIf(L.condition(0U), 1);
  return nullptr;
}

static Value *compareAndBranch(NodeLifter &L) {
  L.branchIf(L.compare(1, 2, 0), 3);
  return nullptr;
}

static Value *branchThroughTable(NodeLifter &L) {
  BitBuilder &B = L.B;
  Value *Index = L.integer(1);
  BasicBlock *Outside =
      BasicBlock::Create(B.getContext(), "", B.GetInsertBlock()->getParent());
  SwitchInst *Switch = B.CreateSwitch(Index, Outside);
  for (auto [Number, Target] :
       enumerate(L.Frame.Function.JumpTables[L.source(0).Number]))
    Switch->addCase(cast<ConstantInt>(B.constant(Index, Number)),
                    L.Frame.StartOf(Target));
  new UnreachableInst(B.getContext(), Outside);
  B.SetInsertPoint(
      BasicBlock::Create(B.getContext(), "", Outside->getParent()));
  return nullptr;
}

ArrayRef<GenericNode> scalarNodes() {
  using namespace ISD;
  using I = Instruction;
  static const GenericNode Rows[] = {
      {TokenFactor, doNothing},
      {MERGE_VALUES, mergeValues},
      {AssertAlign, sameBits<1>},
      {AssertNoFPClass, sameBits<1>},
      {ARITH_FENCE, sameBits<1>},
      {BITCAST, bitcast},
      {TRUNCATE, truncate},
      {EXTRACT_ELEMENT, half},
      {PTRADD, like<ADD, 1, 2>},
      {SETCC, compare},
      {SELECT_CC, compareAndSelect},
      {SETCCCARRY, compareWithBorrow},
      {SMUL_LOHI, multiplyWhole<true>},
      {UMUL_LOHI, multiplyWhole<false>},
      {ADDC, withGlue<I::Add>},
      {ADDE, withGlue<I::Add>},
      {SUBC, withGlue<I::Sub>},
      {SUBE, withGlue<I::Sub>},
      {SHL_PARTS, shiftParts<I::Shl>},
      {SRL_PARTS, shiftParts<I::LShr>},
      {SRA_PARTS, shiftParts<I::AShr>},
      {PARITY, parity},
      {FGETSIGN,
       [](NodeLifter &L) {
         return L.B.zeroExtend(L.B.CreateIsNeg(L.integer(1)), L.type(0));
       }},
      {FMULADD,
       [](NodeLifter &L) {
         return L.B.intrinsic(Intrinsic::fmuladd, L.sources(&NodeLifter::real));
       }},
      {PSEUDO_FMIN, firstIf<CmpInst::FCMP_OLT>},
      {PSEUDO_FMAX, firstIf<CmpInst::FCMP_OGT>},
      {FP_TO_SINT_SAT, toIntegerSaturating<true>},
      {FP_TO_UINT_SAT, toIntegerSaturating<false>},
      {FP16_TO_FP, fromShortFloat<Type::getHalfTy>},
      {STRICT_FP16_TO_FP, fromShortFloat<Type::getHalfTy>},
      {BF16_TO_FP, fromShortFloat<Type::getBFloatTy>},
      {STRICT_BF16_TO_FP, fromShortFloat<Type::getBFloatTy>},
      {FP_TO_FP16, toShortFloat<Type::getHalfTy>},
      {STRICT_FP_TO_FP16, toShortFloat<Type::getHalfTy>},
      {FP_TO_BF16, toShortFloat<Type::getBFloatTy>},
      {STRICT_FP_TO_BF16, toShortFloat<Type::getBFloatTy>},
      {JUMP_TABLE_DEBUG_INFO, doNothing},
      {BR, jump},
      {BRCOND, branch},
      {BR_CC, compareAndBranch},
      {BR_JT, branchThroughTable},
  };
  return Rows;
}

} // namespace iselfuzz
