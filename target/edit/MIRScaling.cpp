#include "target/edit/MIRScaling.h"

#include "target/edit/MIREdits.h"
#include "target/ops/Operation.h"

#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"

namespace iselfuzz {

using namespace TargetOpcode;

static LLT withScaling(LLT Ty, bool Scalable) {
  return Ty.isVector()
             ? LLT::vector(
                   ElementCount::get(Ty.getElementCount().getKnownMinValue(),
                                     Scalable),
                   Ty.getElementType())
             : Ty;
}

static SmallVector<LLT> typesOf(const MachineInstr &MI) {
  SmallVector<LLT> Types;
  for (Register Reg : registersOf({MI.operands_begin(), MI.operands_end()}))
    Types.push_back(MI.getMF()->getRegInfo().getType(Reg));
  return Types;
}

static std::vector<MachineInstr *> vectorInstructions(MachineFunction &MF) {
  std::vector<MachineInstr *> All = instructionsOf(MF);
  erase_if(All, [](const MachineInstr *MI) {
    return none_of(typesOf(*MI), [](LLT Ty) { return Ty.isVector(); });
  });
  return All;
}

/// What a parameter points to is as large as it must be, unlike an object.
static bool isBehindParameter(const GLoadStore &Access) {
  const MachineRegisterInfo &MRI = Access.getMF()->getRegInfo();
  const MachineInstr *Source = MRI.getVRegDef(Access.getPointerReg());
  if (const auto *Step = dyn_cast<GPtrAdd>(Source))
    Source = MRI.getVRegDef(Step->getBaseReg());
  return copiesIn(*Source);
}

/// Whether \p MI means the same on both kinds of vector.
static bool suitsBoth(const MachineInstr &MI) {
  SmallVector<LLT> Types = typesOf(MI);
  auto IsVector = [](LLT Ty) { return Ty.isVector(); };
  if (MI.isCopy() || MI.getOpcode() == G_BITCAST)
    return all_of(Types, IsVector);
  if (const auto *Access = dyn_cast<GLoadStore>(&MI))
    return isa<GLoad, GStore>(MI) && !Access->isAtomic() &&
           Access->getMMO().getMemoryType() == Types[0] &&
           widthOf(Types[0]) % 8 == 0 && isBehindParameter(*Access);
  // A shift's amount may be one scalar, but only for fixed vectors.
  const Operation &Op = operationOf(MI.getOpcode());
  return Op.isLanewise() &&
         (!is_contained({TypeRule::Shift, TypeRule::Rotate, TypeRule::BitField},
                        Op.Rule) ||
          all_of(Types, IsVector));
}

static void retypeAll(MachineFunction &MF, bool Scalable) {
  MachineRegisterInfo &MRI = MF.getRegInfo();
  for (unsigned Index : seq(MRI.getNumVirtRegs()))
    if (Register Reg = Register::index2VirtReg(Index);
        MRI.getType(Reg).isVector())
      MRI.setType(Reg, withScaling(MRI.getType(Reg), Scalable));
  for (MachineInstr *MI : instructionsOf(MF))
    if (auto *Access = dyn_cast<GLoadStore>(MI))
      if (MachineMemOperand &Memory = Access->getMMO();
          Memory.getMemoryType().isVector())
        Access->setMemRefs(MF,
                           MF.getMachineMemOperand(
                               &Memory, Memory.getPointerInfo(),
                               withScaling(Memory.getMemoryType(), Scalable)));
}

/// Constants become a progression where LLVM has one, and else a splat.
static void scaleBuildVector(MachineInstr &Build) {
  MachineIRBuilder B(Build);
  Register Result = Build.getOperand(0).getReg();
  if (auto Step =
          getIConstantVRegVal(Build.getOperand(2).getReg(), *B.getMRI());
      operationOf(G_STEP_VECTOR).Generic && Step &&
      !all_equal(sourcesOf(Build)) && Step->isStrictlyPositive() &&
      Step->isIntN(31)) {
    B.buildInstr(G_STEP_VECTOR)
        .addDef(Result)
        .addCImm(ConstantInt::get(B.getContext(), *Step));
  } else {
    B.buildSplatVector(Result, Build.getOperand(1).getReg());
  }
  Build.eraseFromParent();
}

/// Vectors that lay side by side still do.
static void scaleOffset(GLoadStore &Access) {
  MachineIRBuilder B(Access);
  MachineRegisterInfo &MRI = *B.getMRI();
  const auto *Step = dyn_cast<GPtrAdd>(MRI.getVRegDef(Access.getPointerReg()));
  auto Offset =
      Step ? getIConstantVRegVal(Step->getOffsetReg(), MRI) : std::nullopt;
  if (Offset && Offset->isStrictlyPositive())
    Access.getOperand(1).setReg(
        B.buildPtrAdd(MRI.getType(Step->getBaseReg()), Step->getBaseReg(),
                      B.buildVScale(MRI.getType(Step->getOffsetReg()), *Offset))
            .getReg(0));
}

bool makeScalable(MachineFunction &MF) {
  std::vector<MachineInstr *> All = vectorInstructions(MF);
  if (All.empty() || !all_of(All, [](const MachineInstr *MI) {
        return (isa<GBuildVector>(MI) || suitsBoth(*MI)) &&
               all_of(typesOf(*MI), [](LLT Ty) {
                 return !Ty.isVector() || (Ty.isFixedVector() &&
                                           widthOf(Ty) <= 64 && !isOddType(Ty));
               });
      }))
    return false;
  retypeAll(MF, true);
  for (MachineInstr *MI : All)
    if (isa<GBuildVector>(MI))
      scaleBuildVector(*MI);
    else if (auto *Access = dyn_cast<GLoadStore>(MI))
      scaleOffset(*Access);
  eraseDeadCode(MF);
  return true;
}

/// Replaces \p MI, if only scalable vectors have it, by its value at vscale 1.
static void fixInstruction(MachineInstr &MI) {
  if (MI.getOpcode() != G_VSCALE && MI.getOpcode() != G_SPLAT_VECTOR &&
      MI.getOpcode() != G_STEP_VECTOR)
    return;
  MachineIRBuilder B(MI);
  Register Result = MI.getOperand(0).getReg();
  LLT Ty = B.getMRI()->getType(Result);
  const MachineOperand &Source = MI.getOperand(1);
  if (Source.isReg()) {
    B.buildSplatBuildVector(
        Result, B.buildAnyExtOrTrunc(Ty.getElementType(), Source.getReg()));
  } else if (Ty.isScalar()) {
    B.buildConstant(Result, *Source.getCImm());
  } else {
    SmallVector<APInt> Lanes;
    for (unsigned Lane : seq(lanesOf(Ty)))
      Lanes.push_back(Source.getCImm()->getValue() * Lane);
    B.buildBuildVectorConstant(Result, Lanes);
  }
  MI.eraseFromParent();
}

bool makeFixed(MachineFunction &MF) {
  std::vector<MachineInstr *> All = vectorInstructions(MF);
  if (All.empty() || !all_of(All, [](const MachineInstr *MI) {
        return (MI->getOpcode() == G_SPLAT_VECTOR ||
                MI->getOpcode() == G_STEP_VECTOR || suitsBoth(*MI)) &&
               all_of(typesOf(*MI), [](LLT Ty) {
                 return !Ty.isVector() ||
                        (Ty.isScalableVector() &&
                         Ty.getElementCount().getKnownMinValue() > 1);
               });
      }))
    return false;
  retypeAll(MF, false);
  for (MachineInstr *MI : instructionsOf(MF))
    fixInstruction(*MI);
  return true;
}

} // namespace iselfuzz
