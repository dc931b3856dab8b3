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

static ArrayRef<TargetMeaning> rowsOf(const Triple &Machine) {
  if (Machine.isAArch64())
    return aarch64Opcodes();
  if (Machine.isRISCV())
    return riscvOpcodes();
  return Machine.isAMDGCN() ? amdgpuOpcodes() : ArrayRef<TargetMeaning>();
}

/// Null if no row has one.
static Meaning meaningOf(const MachineInstr &MI) {
  static const auto Generic = [] {
    DenseMap<unsigned, Meaning> Index;
    for (ArrayRef<OpcodeMeaning> Table :
         {integerOpcodes(), floatOpcodes(), moveOpcodes(), memoryOpcodes()})
      for (auto [For, Lift] : Table)
        if (const auto *Opcode = std::get_if<unsigned>(&For))
          Index[*Opcode] = Lift;
        else
          for (const Operation &Op : operationsWith(std::get<TypeRule>(For)))
            if (Op.Generic && Op.IR)
              Index.try_emplace(Op.Generic, Lift);
    return Index;
  }();
  if (Meaning Lift = Generic.lookup(MI.getOpcode()))
    return Lift;
  StringRef Wanted = operationName(MI);
  for (auto [Name, Lift] : rowsOf(MI.getMF()->getTarget().getTargetTriple()))
    if (Name == Wanted)
      return Lift;
  return nullptr;
}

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
    : MF(MF), TRI(*MF.getSubtarget().getRegisterInfo()), B(B), Options(Options),
      Registers(TRI) {}

Value *Lifter::fail(const Twine &What) {
  if (Obstacle.empty())
    Obstacle = What.str();
  return nullptr;
}

Value *Lifter::failOn(const Twine &Variant) {
  return fail(operationName(*MI) + " " + Variant);
}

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
  Meaning Row = meaningOf(*MI);
  if (!Row)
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

void Lifter::liftWith(Meaning Row) {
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
  if (Value *Result = Row(*this))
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

Value *Lifter::flagged(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !PendingFlags)
    return V;
  auto Take = [&](uint32_t Flag) {
    return (std::exchange(PendingFlags, PendingFlags & ~Flag) & Flag) != 0;
  };
  if (isa<OverflowingBinaryOperator, TruncInst>(I)) {
    I->setHasNoUnsignedWrap(Take(MachineInstr::NoUWrap));
    I->setHasNoSignedWrap(Take(MachineInstr::NoSWrap));
  } else if (isa<PossiblyExactOperator>(I)) {
    I->setIsExact(Take(MachineInstr::IsExact));
  } else if (isa<PossiblyNonNegInst>(I)) {
    I->setNonNeg(Take(MachineInstr::NonNeg));
  } else if (auto *Or = dyn_cast<PossiblyDisjointInst>(I)) {
    Or->setIsDisjoint(Take(MachineInstr::Disjoint));
  } else if (auto *Compare = dyn_cast<ICmpInst>(I)) {
    setSameSignFlag(*Compare, Take(SameSignFlag));
  } else if (auto *Address = dyn_cast<GetElementPtrInst>(I)) {
    GEPNoWrapFlags Flags;
    if (Take(InBoundsFlag))
      Flags |= GEPNoWrapFlags::inBounds();
    if (Take(MachineInstr::NoUSWrap))
      Flags |= GEPNoWrapFlags::noUnsignedSignedWrap();
    if (Take(MachineInstr::NoUWrap))
      Flags |= GEPNoWrapFlags::noUnsignedWrap();
    Address->setNoWrapFlags(Flags);
  }
  return V;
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

Value *Lifter::real(unsigned Index) {
  Type *Ty = realType(Index);
  return Obstacle.empty() ? B.reinterpret(bits(Index), Ty)
                          : PoisonValue::get(Ty);
}

SmallVector<Value *> Lifter::sources(Value *(Lifter::*Get)(unsigned)) {
  SmallVector<Value *> Sources;
  for (unsigned Index : seq(1U, MI->getNumExplicitOperands()))
    Sources.push_back((this->*Get)(Index));
  return Sources;
}

static TargetLowering::BooleanContent booleansOf(const MachineFunction &MF,
                                                 Type *Ty, bool OfReals) {
  return MF.getSubtarget().getTargetLowering()->getBooleanContents(
      Ty->isVectorTy(), OfReals);
}

Value *Lifter::condition(Value *Boolean) {
  Type *Ty = Boolean->getType();
  Value *Low = B.CreateTrunc(Boolean, Ty->getWithNewBitWidth(1));
  TargetLowering::BooleanContent Content = booleansOf(MF, Ty, false);
  if (Low == Boolean || Content == TargetLowering::UndefinedBooleanContent)
    return Low;
  // Some selectors test the low bit and some the whole register.
  bool Signed = Content == TargetLowering::ZeroOrNegativeOneBooleanContent;
  Value *Proper = B.CreateICmpEQ(B.CreateIntCast(Low, Ty, Signed), Boolean);
  return unclearUnless(Proper, Low);
}

Value *Lifter::boolean(Value *Condition, unsigned Index, bool OfReals) {
  Type *Ty = B.integerType(type(Index));
  TargetLowering::BooleanContent Content = booleansOf(MF, Ty, OfReals);
  if (Content == TargetLowering::UndefinedBooleanContent)
    return B.anyExtend(Condition, Ty);
  return B.CreateIntCast(Condition, Ty,
                         Content ==
                             TargetLowering::ZeroOrNegativeOneBooleanContent);
}

Value *Lifter::onlyIf(Value *Valid, Value *V) {
  Type *Ty = V->getType();
  return B.CreateSelect(Valid, V,
                        isSource() ? PoisonValue::get(Ty) : B.filler(Ty));
}

Value *Lifter::unclearUnless(Value *Valid, Value *V) {
  Type *Ty = V->getType();
  return B.CreateSelect(Valid, V,
                        isSource() ? PoisonValue::get(Ty) : B.unknown(Ty));
}

} // namespace iselfuzz
