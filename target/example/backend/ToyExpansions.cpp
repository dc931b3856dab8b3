// GlobalISel: the legalizer's custom actions, for what LegalizerHelper cannot
// do at every type.

#include "Toy.h"
#include "ToyCasts.h"

#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"

#include <numeric>

using namespace llvm;
using namespace TargetOpcode;

static constexpr LLT S1 = LLT::scalar(1), S32 = LLT::scalar(32);

/// Makes any other load or store from accesses of one size.
static void splitAccess(GLoadStore &MI, MachineIRBuilder &B) {
  MachineMemOperand &Access = MI.getMMO();
  Register Value = MI.getReg(0);
  LLT Pointer = B.getMRI()->getType(MI.getPointerReg());
  LLT Stored = LLT::scalar(Access.getMemoryType().getSizeInBits());
  unsigned Size = Stored.getSizeInBytes(), Step = std::gcd(Size, 4U);
  LLT Whole = LLT::scalar(8 * Size), Part = LLT::scalar(8 * Step);

  SmallVector<Register> Parts;
  if (isa<GStore>(MI)) {
    auto Bits = B.buildAnyExtOrTrunc(Stored, castToInteger(B, Value));
    Parts = splitInto(B, Part, B.buildZExtOrTrunc(Whole, Bits).getReg(0));
  }
  for (unsigned Offset = 0; Offset < Size; Offset += Step) {
    auto Place = B.buildPtrAdd(Pointer, MI.getPointerReg(),
                               B.buildConstant(S32, Offset));
    auto &Piece = *B.getMF().getMachineMemOperand(&Access, Offset, Part);
    if (isa<GStore>(MI))
      B.buildStore(B.buildAnyExtOrTrunc(S32, Parts[Offset / Step]), Place,
                   Piece);
    else
      Parts.push_back(
          B.buildAnyExtOrTrunc(Part, B.buildLoad(S32, Place, Piece)).getReg(0));
  }
  if (isa<GStore>(MI))
    return;
  auto Bits = B.buildAnyExtOrTrunc(Stored, joinInto(B, Whole, Parts));
  LLT Result = LLT::scalar(B.getMRI()->getType(Value).getSizeInBits());
  castFromInteger(
      B, Value,
      B.buildExtOrTrunc(isa<GSExtLoad>(MI) ? G_SEXT : G_ZEXT, Result, Bits)
          .getReg(0));
}

/// Extracts or inserts a lane by comparing its index with each lane's.
static void chooseLane(MachineInstr &MI, MachineIRBuilder &B) {
  auto [Result, Vector] = MI.getFirst2Regs();
  Register Index = MI.getOperand(MI.getNumOperands() - 1).getReg();
  LLT Ty = B.getMRI()->getType(Vector), Lane = Ty.getElementType();
  std::optional<APInt> Known = getIConstantVRegVal(Index, *B.getMRI());
  auto Choose = [&](unsigned I, Register IfChosen, Register Otherwise) {
    if (Known)
      return *Known == I ? IfChosen : Otherwise;
    auto IsChosen =
        B.buildICmp(CmpInst::ICMP_EQ, S1, Index, B.buildConstant(S32, I));
    return B.buildSelect(Lane, IsChosen, IfChosen, Otherwise).getReg(0);
  };
  SmallVector<Register> Lanes = splitInto(B, Lane, Vector);
  if (MI.getOpcode() == G_EXTRACT_VECTOR_ELT) {
    for (unsigned I = 1; I < Lanes.size(); ++I)
      Lanes[0] = Choose(I, Lanes[I], Lanes[0]);
    B.buildCopy(Result, Lanes[0]);
    return;
  }
  for (unsigned I = 0; I < Lanes.size(); ++I)
    Lanes[I] = Choose(I, MI.getOperand(2).getReg(), Lanes[I]);
  B.buildBuildVector(Result, Lanes);
}

/// Repeats an instruction that has one result for each of its lanes.
static void repeatForLanes(MachineInstr &MI, MachineIRBuilder &B) {
  MachineRegisterInfo &MRI = *B.getMRI();
  Register Result = MI.getOperand(0).getReg();
  LLT Ty = MRI.getType(Result);
  SmallVector<SmallVector<SrcOp>> Sources(Ty.getNumElements());
  for (const MachineOperand &Operand : MI.uses()) {
    SmallVector<Register> Parts;
    if (Operand.isReg())
      Parts = splitInto(B, MRI.getType(Operand.getReg()).getScalarType(),
                        Operand.getReg());
    for (auto [I, OfLane] : enumerate(Sources))
      OfLane.push_back(Operand.isReg() ? SrcOp(Parts[I])
                                       : SrcOp(Operand.getImm()));
  }
  SmallVector<Register> Lanes;
  for (ArrayRef<SrcOp> OfLane : Sources)
    Lanes.push_back(
        B.buildInstr(MI.getOpcode(), {Ty.getElementType()}, OfLane).getReg(0));
  B.buildBuildVector(Result, Lanes);
}

/// A fixed-point product, at twice the width.
static void multiplyFixed(MachineInstr &MI, MachineIRBuilder &B) {
  auto [Result, Left, Right] = MI.getFirst3Regs();
  unsigned Opcode = MI.getOpcode();
  bool Signed = Opcode == G_SMULFIX || Opcode == G_SMULFIXSAT;
  unsigned Width = B.getMRI()->getType(Result).getSizeInBits();
  LLT Wide = LLT::scalar(PowerOf2Ceil(2 * Width));
  auto Extend = [&](const SrcOp &Value) {
    return B.buildExtOrTrunc(Signed ? G_SEXT : G_ZEXT, Wide, Value);
  };
  auto Limit = [&](const APInt &Value) {
    return Extend(B.buildConstant(LLT::scalar(Width), Value));
  };
  auto Product = B.buildMul(Wide, Extend(Left), Extend(Right));
  auto Scale = B.buildConstant(S32, MI.getOperand(3).getImm());
  Product = B.buildInstr(Signed ? G_ASHR : G_LSHR, {Wide}, {Product, Scale});
  if (Opcode == G_UMULFIXSAT)
    Product = B.buildUMin(Wide, Product, Limit(APInt::getMaxValue(Width)));
  if (Opcode == G_SMULFIXSAT) {
    Product =
        B.buildSMin(Wide, Product, Limit(APInt::getSignedMaxValue(Width)));
    Product =
        B.buildSMax(Wide, Product, Limit(APInt::getSignedMinValue(Width)));
  }
  B.buildTrunc(Result, Product);
}

/// The high halves decide, unless they are equal.
static void compareHalves(GICmp &MI, MachineIRBuilder &B) {
  LLT Half = B.getMRI()->getType(MI.getLHSReg()).divide(2);
  SmallVector<Register> Left = splitInto(B, Half, MI.getLHSReg());
  SmallVector<Register> Right = splitInto(B, Half, MI.getRHSReg());
  auto Compare = [&](CmpInst::Predicate How, unsigned I) {
    return B.buildICmp(How, S32, Left[I], Right[I]);
  };
  B.buildSelect(MI.getReg(0), Compare(CmpInst::ICMP_EQ, 1),
                Compare(ICmpInst::getUnsignedPredicate(MI.getCond()), 0),
                Compare(MI.getCond(), 1));
}

/// a - b - borrow is a + ~b + 1 - borrow, so one test of the signs does for
/// both.
static void carrySigned(MachineInstr &MI, MachineIRBuilder &B) {
  auto [Result, Overflow, Left, Right, Carry] = MI.getFirst5Regs();
  LLT Ty = B.getMRI()->getType(Result);
  unsigned Opcode = MI.getOpcode() == G_SADDE ? G_ADD : G_SUB;
  B.buildInstr(Opcode, {Result},
               {B.buildInstr(Opcode, {Ty}, {Left, Right}),
                B.buildZExtOrTrunc(Ty, Carry)});
  Register Added = Opcode == G_ADD ? Right : B.buildNot(Ty, Right).getReg(0);
  auto Signs = B.buildAnd(Ty, B.buildXor(Ty, Result, Left),
                          B.buildXor(Ty, Result, Added));
  B.buildICmp(CmpInst::ICMP_SLT, Overflow, Signs, B.buildConstant(Ty, 0));
}

void llvm::expandForToy(MachineInstr &MI, MachineIRBuilder &B) {
  if (auto *Access = dyn_cast<GLoadStore>(&MI))
    splitAccess(*Access, B);
  else if (isa<GExtractVectorElement, GInsertVectorElement>(MI))
    chooseLane(MI, B);
  else if (B.getMRI()->getType(MI.getOperand(0).getReg()).isVector())
    repeatForLanes(MI, B);
  else if (auto *Compare = dyn_cast<GICmp>(&MI))
    compareHalves(*Compare, B);
  else if (is_contained({G_SADDE, G_SSUBE}, MI.getOpcode()))
    carrySigned(MI, B);
  else if (MI.getOpcode() != G_PREFETCH) // That is only a hint.
    multiplyFixed(MI, B);
  MI.eraseFromParent();
}
