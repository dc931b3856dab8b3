#include "oracles/lift/Lifter.h"

#include "support/compat/CodeGen.h"
#include "support/compat/IR.h"
#include "support/compat/TypeKinds.h"

#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

namespace iselfuzz {

StringRef operationName(const MachineInstr &MI) {
  if (const auto *Call = dyn_cast<GIntrinsic>(&MI))
    return Intrinsic::getBaseName(Call->getIntrinsicID());
  return MI.getMF()->getSubtarget().getInstrInfo()->getName(MI.getOpcode());
}

Type *registerType(const MachineFunction &MF, Register Reg) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  LLT Ty = MRI.getType(Reg);
  if (!Ty.isValid()) {
    const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
    const TargetRegisterClass *Class = Reg.isPhysical()
                                           ? TRI.getMinimalPhysRegClass(Reg)
                                           : MRI.getRegClassOrNull(Reg);
    Ty = LLT::scalar(Class ? TRI.getRegSizeInBits(*Class).getKnownMinValue()
                           : 1);
  }
  return BitBuilder::typeOf(Ty, MF.getFunction().getContext());
}

Lifter::Lifter(const MachineFunction &MF, BitBuilder &B,
               const LiftOptions &Options)
    : OperationLifter(B, Options), MF(MF),
      TRI(*MF.getSubtarget().getRegisterInfo()), Registers(TRI) {}

/// What makes the operands of \p MI unfit for any row, or "".
static StringRef checkOperands(const MachineInstr &MI) {
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  const Operation &Op = operationOf(MI.getOpcode());
  bool MayScale = MI.isCopy() || Op.isLanewise() || Op.isIn(Family::Scalable);
  for (const MachineOperand &Operand : MI.explicit_operands()) {
    if (!Operand.isReg())
      continue;
    if (Operand.getSubReg())
      return "of a subregister";
    if (MRI.getType(Operand.getReg()).isScalableVector() && !MayScale)
      return "of a scalable vector";
  }
  return "";
}

void Lifter::lift(const MachineInstr &Next) {
  MI = &Next;
  if (MI->isDebugInstr())
    return;
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  if (TII.isFrameInstr(*MI))
    return;
  if (MI->isCall())
    return liftCall(*this);
  AnyMeaning Row = meaningOf(MI->getOpcode());
  if (!Row.Shared && !Row.OfMIR)
    Row = meaningOf(name(), MF.getTarget().getTargetTriple());
  if (!Row.Shared && !Row.OfMIR)
    fail(operationName(*MI));
  else if (StringRef Unfit = checkOperands(*MI); !Unfit.empty())
    failOn(Unfit);
  else
    liftWith(Row);
}

static constexpr uint32_t IntegerFlags =
    MachineInstr::NoUWrap | MachineInstr::NoSWrap | MachineInstr::IsExact |
    MachineInstr::NonNeg | MachineInstr::Disjoint | MachineInstr::NoUSWrap |
    SameSignFlag | InBoundsFlag;

static FastMathFlags fastMathFlagsOf(const MachineInstr &MI) {
  FastMathFlags Flags;
  Flags.setNoNaNs(MI.getFlag(MachineInstr::FmNoNans));
  Flags.setNoInfs(MI.getFlag(MachineInstr::FmNoInfs));
  Flags.setNoSignedZeros(MI.getFlag(MachineInstr::FmNsz));
  Flags.setAllowReciprocal(MI.getFlag(MachineInstr::FmArcp));
  Flags.setAllowContract(MI.getFlag(MachineInstr::FmContract));
  Flags.setApproxFunc(MI.getFlag(MachineInstr::FmAfn));
  Flags.setAllowReassoc(MI.getFlag(MachineInstr::FmReassoc));
  return Flags;
}

void Lifter::liftWith(AnyMeaning Row) {
  FastMathFlags Fast =
      Options.HonoursFlags ? fastMathFlagsOf(*MI) : FastMathFlags();
  PendingFlags = Options.HonoursFlags ? MI->getFlags() & IntegerFlags : 0;
  BasicBlock &Block = *B.GetInsertBlock();
  size_t SizeBefore = Fast.any() ? Block.size() : 0;

  // An implicit definition clobbers what the register held.
  for (const MachineOperand &Operand : MI->implicit_operands())
    if (Operand.isReg() && Operand.isDef() && Operand.getReg().isPhysical() &&
        !MI->readsRegister(Operand.getReg(), &TRI))
      Registers.forget(Operand.getReg());
  Read.clear();
  B.setFastMathFlags(Fast);
  if (Value *Result = Row.Shared ? Row.Shared(*this) : Row.OfMIR(*this))
    set(0, Result);
  B.clearFastMathFlags();

  for (const MachineOperand &Operand : MI->explicit_uses())
    if (Operand.isReg() && Operand.getReg().isVirtual() &&
        !is_contained(Read, Operand.getReg()))
      failOn("with an operand that has no known meaning");

  // To drop a flag would promise more than the source does.
  bool DroppedFast = Fast.any() && none_of(drop_begin(Block, SizeBefore),
                                           IsaPred<FPMathOperator>);
  if (isSource() && (PendingFlags || DroppedFast))
    failOn("with a flag that IR lacks");
}

Value *Lifter::readPhysical(MCRegister Reg, Type *Ty) {
  // RISC-V reads a NaN from half a double, and PowerPC rounds it.
  if (Value *Whole = Registers.holderOf(Reg);
      isSource() && isa_and_present<Argument>(Whole) &&
      Whole->getType()->isFloatingPointTy() && B.sizeOf(Ty) < B.sizeOf(Whole))
    fail("a read of a part of a floating-point argument");
  if (Value *Held = Registers.read(B, Reg, Ty))
    return Held;
  // Such as the work-item's number, which a function hands on to its callees.
  if (!isSource() &&
      (MF.getRegInfo().isLiveIn(Reg) || TRI.getReservedRegs(MF).test(Reg.id())))
    return B.unknown(Ty);
  fail("a read of $" + StringRef(TRI.getName(Reg)).lower());
  return PoisonValue::get(Ty);
}

Value *Lifter::valueOf(Register Reg) {
  Read.push_back(Reg);
  if (Value *Known = Values.lookup(Reg))
    return Known;
  if (Reg.isPhysical())
    return readPhysical(Reg, typeOf(Reg));
  fail("a use before its definition");
  return PoisonValue::get(typeOf(Reg));
}

void Lifter::define(Register Reg, Value *V) {
  if (Reg.isPhysical())
    return Registers.write(Reg, V);
  if (B.sizeOf(V) != B.sizeOf(typeOf(Reg)))
    fail(operationName(*MI) + " of mismatched types");
  else if (!Values.try_emplace(Reg, V).second)
    fail("a register with two definitions");
}

Type *Lifter::realType(LLT Ty) {
  Type *Bits = B.typeOf(Ty);
  if (const fltSemantics *Format = floatFormatOf(Ty))
    return Bits->getWithNewType(
        Type::getFloatingPointTy(B.getContext(), *Format));
  if (Type *Real = BitBuilder::realType(Bits))
    return Real;
  failOn("of a width that no floating-point type has");
  return Bits->getWithNewType(B.getFloatTy());
}

Type *Lifter::realType(unsigned Index) {
  LLT Ty = MF.getRegInfo().getType(MI->getOperand(Index).getReg());
  return realType(Ty.isValid() ? Ty : LLT::scalar(B.sizeOf(type(Index))));
}

int64_t Lifter::immediate(unsigned Index) {
  const MachineOperand &Operand = MI->getOperand(Index);
  return Operand.isImm() ? Operand.getImm() : OperationLifter::immediate(Index);
}

void Lifter::branchIf(Value *Condition, unsigned Target) {
  BranchCondition = Condition;
  BranchTarget = MI->getOperand(Target).getMBB();
}

TargetLowering::BooleanContent Lifter::booleansOf(Type *Ty,
                                                  bool OfReals) const {
  return MF.getSubtarget().getTargetLowering()->getBooleanContents(
      Ty->isVectorTy(), OfReals);
}

} // namespace iselfuzz
