#include "target/edit/MIREdits.h"

#include "support/compat/CodeGen.h"
#include "target/profile/SelectorOption.h"
#include "target/versions/TypedMIR.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/FunctionLoweringInfo.h"
#include "llvm/CodeGen/GlobalISel/CallLowering.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

namespace iselfuzz {

using namespace TargetOpcode;

Expected<EditableMIR> EditableMIR::parse(StringRef Text,
                                         const TargetSpec &Target) {
  // The parser aborts on invalid MIR, unless selection is said to have failed.
  std::string Marked;
  for (StringRef Line : split(Text, '\n')) {
    if (Line.starts_with("body:"))
      Marked += "failedISel: true\n";
    if (!Line.starts_with("failedISel:"))
      Marked.append(Line).push_back('\n');
  }
  auto Parsed = ParsedMIR::parse(Marked, Target);
  if (!Parsed)
    return Parsed.takeError();
  if ((*Parsed)->Functions.size() != 1 || (*Parsed)->Functions[0]->empty())
    return createStringError("it is not one machine function");
  MachineFunction &MF = *(*Parsed)->Functions[0];
  MF.getProperties().reset(MachineProperty::FailedISel);
  if (!passesMachineVerifier(MF) || !MF.getRegInfo().isSSA())
    return createStringError("the machine verifier rejects it");
  return EditableMIR{std::move(*Parsed), MF, MIRForm::of(Text)};
}

std::string EditableMIR::print(bool WithKinds) {
  std::optional<KindTable> Kinds;
  if ((WithKinds || typesHaveKinds()) &&
      !hasProperty(MF, MachineProperty::Legalized))
    Kinds.emplace(MF);
  MF.RenumberBlocks();
  // A register cannot change its number, but it can be named by another.
  MachineRegisterInfo &MRI = MF.getRegInfo();
  unsigned Count = 0;
  for (const MachineInstr *MI : instructionsOf(MF))
    for (Register Reg : registersOf({MI->operands_begin(), MI->operands_end()}))
      if (Reg.isVirtual() && MRI.getVRegName(Reg).empty())
        MRI.insertVRegByName(utostr(Count++), Reg);
  std::string Text = printMIRCase(MF, Form);
  return Kinds ? Kinds->writeInto(Text) : Text;
}

std::vector<MachineInstr *> instructionsOf(MachineFunction &MF) {
  std::vector<MachineInstr *> All;
  for (MachineBasicBlock &Block : MF)
    append_range(All, make_pointer_range(Block));
  return All;
}

SmallVector<Register> registersOf(ArrayRef<MachineOperand> Operands) {
  SmallVector<Register> Registers;
  for (const MachineOperand &Operand : Operands)
    if (Operand.isReg() && Operand.getReg())
      Registers.push_back(Operand.getReg());
  return Registers;
}

bool isConstant(const MachineInstr &MI) {
  return MI.getOpcode() == G_CONSTANT || MI.getOpcode() == G_FCONSTANT;
}

bool isArtifact(const MachineInstr &MI) {
  return isConstant(MI) ||
         is_contained({COPY, G_IMPLICIT_DEF, G_TRUNC, G_ANYEXT, G_ZEXT, G_SEXT,
                       G_MERGE_VALUES, G_UNMERGE_VALUES, G_BUILD_VECTOR,
                       G_CONCAT_VECTORS, G_BITCAST},
                      MI.getOpcode());
}

bool isPure(const MachineInstr &MI) {
  return MI.isPreISelOpcode() && MI.getNumExplicitDefs() && !MI.mayStore() &&
         !MI.hasOrderedMemoryRef() && !MI.hasUnmodeledSideEffects();
}

bool copiesIn(const MachineInstr &MI) {
  return MI.isCopy() && MI.getOperand(0).getReg().isVirtual() &&
         MI.getOperand(1).getReg().isPhysical();
}

bool copiesOut(const MachineInstr &MI) {
  return MI.isCopy() && MI.getOperand(0).getReg().isPhysical() &&
         MI.getOperand(1).getReg().isVirtual();
}

LLT retyped(LLT Ty, LLT Old, LLT New) {
  if (lanesOf(Old) != lanesOf(New))
    return lanesOf(Ty) == lanesOf(Old)
               ? vectorOf(lanesOf(New), Ty.getScalarType())
               : Ty;
  return Ty.getScalarType() == Old.getScalarType() ? withWidth(Ty, widthOf(New))
                                                   : Ty;
}

void replaceUses(MachineRegisterInfo &MRI, Register Old, Register New) {
  for (MachineOperand &Use : make_early_inc_range(MRI.use_operands(Old)))
    Use.setReg(New);
}

void setShuffleMask(MachineInstr &Shuffle, ArrayRef<int> Mask) {
  Shuffle.removeOperand(3);
  Shuffle.addOperand(MachineOperand::CreateShuffleMask(
      Shuffle.getMF()->allocateShuffleMask(Mask)));
}

void toggleVolatile(MachineInstr &Access) {
  for (MachineMemOperand *Memory : Access.memoperands())
    *Memory = *Access.getMF()->getMachineMemOperand(
        Memory, Memory->getFlags() ^ MachineMemOperand::MOVolatile);
}

void eraseDeadCode(MachineFunction &MF) {
  // From the effects backwards, so that a dead cycle of phis goes too.
  DenseSet<Register> Live;
  auto IsDead = [&](const MachineInstr &MI) {
    return (isPure(MI) || MI.isCopy() || MI.isImplicitDef()) &&
           none_of(MI.all_defs(), [&](const MachineOperand &Result) {
             return Result.getReg().isPhysical() ||
                    Live.contains(Result.getReg());
           });
  };
  std::vector<MachineInstr *> All = instructionsOf(MF);
  for (bool Grown = true; std::exchange(Grown, false);)
    for (const MachineInstr *MI : reverse(All))
      if (!IsDead(*MI))
        for (const MachineOperand &Use : MI->all_uses())
          Grown |= Live.insert(Use.getReg()).second;
  for (MachineInstr *MI : All)
    if (IsDead(*MI))
      MI->eraseFromParent();
}

MachineInstr &
copyInstruction(MachineIRBuilder &B, const MachineInstr &MI,
                function_ref<Register(const MachineOperand &)> Map) {
  MachineInstrBuilder Copy = B.buildInstrNoInsert(MI.getOpcode());
  for (const MachineOperand &Operand : MI.explicit_operands()) {
    if (Operand.isReg())
      Copy.add(MachineOperand::CreateReg(Map(Operand), Operand.isDef()));
    else if (Operand.isCImm())
      Copy.addCImm(
          ConstantInt::get(B.getContext(), Operand.getCImm()->getValue()));
    else if (Operand.isFPImm())
      Copy.addFPImm(
          ConstantFP::get(B.getContext(), Operand.getFPImm()->getValue()));
    else if (Operand.isShuffleMask())
      Copy.addShuffleMask(
          B.getMF().allocateShuffleMask(Operand.getShuffleMask()));
    else
      Copy.add(Operand);
  }
  return *B.insertInstr(Copy.setMIFlags(MI.getFlags()));
}

void forgetIR(MachineFunction &MF) {
  for (MachineInstr *MI : instructionsOf(MF)) {
    MI->setDebugLoc({});
    for (MachineMemOperand *Memory : MI->memoperands()) {
      MachinePointerInfo Place = Memory->getPointerInfo();
      if (Memory->getValue())
        Place = MachinePointerInfo(Place.AddrSpace, Place.Offset);
      // This copy has no metadata.
      *Memory =
          *MF.getMachineMemOperand(Memory, Place, Memory->getMemoryType());
    }
    if (MI->isDebugInstr())
      MI->eraseFromParent();
  }
  for (MachineBasicBlock &Block : MF)
    Block.clearBasicBlock();
  MF.getVariableDbgInfo().clear();
  for (int Index : seq(MF.getFrameInfo().getObjectIndexEnd()))
    MF.getFrameInfo().clearObjectAllocation(Index);
}

namespace {
struct ReturnsInRegisters : FunctionLoweringInfo {
  explicit ReturnsInRegisters(MachineFunction &Of) {
    Fn = &Of.getFunction();
    MF = &Of;
    CanLowerReturn = true;
  }
};
} // namespace

bool lowerEntry(MachineIRBuilder &B, ArrayRef<Register> Parameters) {
  MachineFunction &MF = B.getMF();
  ReturnsInRegisters Info(MF);
  const CallLowering *Calls = MF.getSubtarget().getCallLowering();
  askForGlobalISel(true);
  return Calls && !Calls->fallBackToDAGISel(MF) &&
         Calls->checkReturnTypeForCallConv(MF) &&
         Calls->lowerFormalArguments(
             B, MF.getFunction(), to_vector_of<ArrayRef<Register>>(Parameters),
             Info);
}

bool lowerExit(MachineIRBuilder &B, ArrayRef<Register> Results) {
  MachineFunction &MF = B.getMF();
  ReturnsInRegisters Info(MF);
  Type *Ty = MF.getFunction().getReturnType();
  return MF.getSubtarget().getCallLowering()->lowerReturn(
      B, Ty->isVoidTy() ? nullptr : Constant::getNullValue(Ty), Results, Info,
      Register());
}

} // namespace iselfuzz
