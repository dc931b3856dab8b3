#include "fuzzers/mir/CaseFunction.h"

#include "support/Codec.h"
#include "support/compat/CodeGen.h"
#include "support/compat/Triple.h"
#include "target/edit/IREdits.h"
#include "target/edit/MIREdits.h"
#include "target/profile/Backend.h"
#include "target/versions/TypedMIR.h"

#include "llvm/CodeGen/LowLevelTypeUtils.h"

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
  useTypesOf(*Target->Machine);
  return *Target;
}

LLT MIRTarget::offsetType(LLT Pointer) const {
  return withWidth(Pointer, Layout.getIndexSizeInBits(
                                Pointer.getScalarType().getAddressSpace()));
}

static Module &targeted(Module &M, const MIRTarget &Target) {
  M.setTargetTriple(moduleTriple(Target.Machine->getTargetTriple()));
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
}

bool CaseFunction::enter() {
  for (const Argument &Parameter : F.args())
    Parameters.push_back(MF.getRegInfo().createGenericVirtualRegister(
        getLLTForType(*Parameter.getType(), Target.Layout)));
  bool Lowered = lowerEntry(Builder, Parameters);
  Builder.setMBB(MF.front());
  return Lowered;
}

bool CaseFunction::leave(Register Result) {
  if (!lowerExit(Builder,
                 F.getReturnType()->isVoidTy() ? ArrayRef<Register>() : Result))
    return false;
  eraseDeadCode(MF);
  MF.getRegInfo().freezeReservedRegs();
  return true;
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
  MIRForm Form{.BeforeLegalizer = Start == MIRStart::BeforeLegalizer};
  if (!typesHaveKinds())
    return printMIRCase(MF, Form);
  KindTable Kinds(MF);
  return Kinds.writeInto(printMIRCase(MF, Form));
}

} // namespace iselfuzz
