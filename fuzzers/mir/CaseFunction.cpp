#include "fuzzers/mir/CaseFunction.h"

#include "support/Codec.h"
#include "support/compat/CodeGen.h"
#include "support/compat/Triple.h"
#include "target/edit/IREdits.h"
#include "target/mir/LowLevelTypes.h"
#include "target/mir/PrintMIR.h"
#include "target/profile/Backend.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/GlobalISel/CallLowering.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"
#include "llvm/CodeGen/LowLevelTypeUtils.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

namespace iselfuzz {

static LLT wordOf(const DataLayout &Layout, const ProgramFilter &Allowed) {
  unsigned Widest = Layout.getLargestLegalIntTypeSizeInBits() >= 64 ? 64 : 32;
  for (unsigned Width = Widest; Width >= 8; Width /= 2)
    if (Allowed.hasInteger(Width))
      return LLT::scalar(Width);
  return LLT::scalar(Widest);
}

MIRTarget::MIRTarget(const TargetSpec &Spec)
    : Spec(Spec), Allowed(Spec.Limits), Machine(createTargetMachine(Spec)),
      Layout(dataLayoutOf(Spec)), Word(wordOf(Layout, Allowed)),
      Pointers{pointer(0)} {
  for (const AddressSpace &Space : Spec.Semantics.AddressSpaces)
    if (Space.Number != 0)
      Pointers.push_back(pointer(Space.Number));
}

MIRTarget &MIRTarget::get(const TargetSpec &Spec) {
  thread_local StringMap<std::unique_ptr<MIRTarget>> Known;
  std::unique_ptr<MIRTarget> &Target = Known[toBytes(Spec)];
  if (!Target)
    Target = std::make_unique<MIRTarget>(Spec);
  return *Target;
}

LLT MIRTarget::offsetType(LLT Pointer) const {
  return withWidth(Pointer, Layout.getIndexSizeInBits(
                                Pointer.getScalarType().getAddressSpace()));
}

static Module &targeted(Module &M, const MIRTarget &Target) {
  M.setTargetTriple(tripleArgument(Target.Machine->getTargetTriple()));
  M.setDataLayout(Target.Layout);
  return M;
}

CaseFunction::CaseFunction(MIRTarget &Target, FunctionType *Signature)
    : Target(Target), M("", Signature->getContext()),
      MachineModule(codeGenMachine(*Target.Machine)),
      F(defineStub(targeted(M, Target), "f", Signature)),
      MF(MachineModule.getOrCreateMachineFunction(F)) {
  MachineBasicBlock *Entry = MF.CreateMachineBasicBlock();
  MF.push_back(Entry);
  Builder.setMF(MF);
  Builder.setMBB(*Entry);
  Lowering.Fn = &F;
  Lowering.MF = &MF;
}

bool CaseFunction::enter() {
  const CallLowering *Calls = MF.getSubtarget().getCallLowering();
  if (!Calls || Calls->fallBackToDAGISel(MF) ||
      !Calls->checkReturnTypeForCallConv(MF))
    return false;
  Lowering.CanLowerReturn = true;
  for (const Argument &Parameter : F.args())
    Parameters.push_back(MF.getRegInfo().createGenericVirtualRegister(
        getLLTForType(*Parameter.getType(), Target.Layout)));
  SmallVector<ArrayRef<Register>> Parts;
  for (const Register &Parameter : Parameters)
    Parts.emplace_back(Parameter);
  bool Lowered = Calls->lowerFormalArguments(Builder, F, Parts, Lowering);
  Builder.setMBB(MF.front());
  return Lowered;
}

bool CaseFunction::leave(Register Result) {
  const Value *Returned = cast<ReturnInst>(F.front().back()).getReturnValue();
  if (!MF.getSubtarget().getCallLowering()->lowerReturn(
          Builder, Returned, Returned ? ArrayRef(Result) : ArrayRef<Register>(),
          Lowering, Register()))
    return false;
  eraseDeadCode();
  MF.getRegInfo().freezeReservedRegs();
  return true;
}

void CaseFunction::eraseDeadCode() {
  for (MachineBasicBlock &Block : reverse(MF))
    for (MachineInstr &MI : make_early_inc_range(reverse(Block)))
      if (isTriviallyDead(MI, MF.getRegInfo()))
        MI.eraseFromParent();
}

bool CaseFunction::passesVerifier() const { return passesMachineVerifier(MF); }

bool CaseFunction::hasOddType() const {
  const MachineRegisterInfo &Registers = MF.getRegInfo();
  return any_of(seq(Registers.getNumVirtRegs()), [&](unsigned Index) {
    Register Reg = Register::index2VirtReg(Index);
    LLT Ty = Registers.getType(Reg);
    return Ty.isValid() && isOddType(Ty) && !Registers.def_empty(Reg);
  });
}

std::string CaseFunction::print(MIRStart Start) const {
  return printMIRCase(MF, Start == MIRStart::BeforeLegalizer);
}

} // namespace iselfuzz
