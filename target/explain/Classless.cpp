#include "target/explain/Classless.h"

#include "support/compat/CodeGen.h"
#include "support/compat/Hooks.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/RegisterBank.h"
#include "llvm/CodeGen/RegisterBankInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

void ClassRefusals::note(const MachineRegisterInfo &MRI, Register Reg,
                         const TargetRegisterClass &Class) {
  Refused.try_emplace({&MRI, Reg}, &Class);
}

static bool hasGenericInstructions(const MachineFunction &MF) {
  return any_of(MF, [](const MachineBasicBlock &Block) {
    return any_of(Block,
                  [](const MachineInstr &MI) { return MI.isPreISelOpcode(); });
  });
}

Register ClassRefusals::findClassless(const MachineFunction &MF) const {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  Register First;
  for (unsigned Index = 0; Index < MRI.getNumVirtRegs(); ++Index) {
    Register Reg = Register::index2VirtReg(Index);
    if (MRI.reg_nodbg_empty(Reg) || MRI.getRegClassOrNull(Reg))
      continue;
    if (Refused.contains({&MRI, Reg}))
      return Reg;
    if (!First)
      First = Reg;
  }
  // Halfway through selection, most registers rightly lack a class.
  return hasGenericInstructions(MF) ? Register() : First;
}

static std::string listText(ArrayRef<StringRef> Names) {
  constexpr size_t Shown = 6;
  return join(Names.take_front(Shown), ", ") +
         (Names.size() > Shown ? ", ..." : "");
}

static bool shareRegisters(const TargetRegisterClass &A,
                           const TargetRegisterClass &B) {
  return any_of(A, [&](MCPhysReg Reg) { return B.contains(Reg); });
}

static void describeCoverage(raw_ostream &OS, const RegisterBank &Bank,
                             const TargetRegisterClass &Class,
                             const TargetSubtargetInfo &Subtarget) {
  const TargetRegisterInfo &TRI = *Subtarget.getRegisterInfo();
  const RegisterBankInfo &Banks = *Subtarget.getRegBankInfo();
  StringRef Name = TRI.getRegClassName(&Class);
  SmallVector<StringRef> Covered, Overlapping, Owners;
  for (const TargetRegisterClass *Other : registerClasses(TRI)) {
    if (!Bank.covers(*Other))
      continue;
    Covered.push_back(TRI.getRegClassName(Other));
    if (shareRegisters(Class, *Other))
      Overlapping.push_back(Covered.back());
  }
  for (unsigned Id = 0; Id < Banks.getNumRegBanks(); ++Id)
    if (Banks.getRegBank(Id).covers(Class))
      Owners.push_back(Banks.getRegBank(Id).getName());
  OS << formatv("  bank {0} covers {1}\n", Bank.getName(), listText(Covered));
  OS << formatv("  class {0} is in {1}", Name,
                Owners.empty() ? "no bank" : "bank " + listText(Owners));
  if (!Overlapping.empty())
    OS << ", and shares registers with " << listText(Overlapping);
  OS << formatv("\nAdd {0} to bank {1}, or let getInstrMapping choose a bank "
                "that covers it.\n",
                Name, Bank.getName());
}

std::string ClassRefusals::refusalText(const MachineFunction &MF,
                                       Register Reg) const {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  const TargetRegisterClass *Class = Refused.lookup({&MRI, Reg});
  const RegisterBank *Bank = Class ? MRI.getRegBankOrNull(Reg) : nullptr;
  if (!Bank)
    return "";
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "The selector asked for class " << TRI.getRegClassName(Class) << " for "
     << printReg(Reg, &TRI, 0, &MRI) << ", which its bank " << Bank->getName()
     << " does not cover.\n";
  describeCoverage(OS, *Bank, *Class, MF.getSubtarget());
  return Text;
}

std::string ClassRefusals::causeText(const MachineFunction &MF,
                                     Register Reg) const {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  const RegisterBank *Bank = MRI.getRegBankOrNull(Reg);
  std::string Text =
      formatv("Selection left {0} with {1} and no class.\n",
              printReg(Reg, MRI.getTargetRegisterInfo(), 0, &MRI),
              Bank ? "bank " + std::string(Bank->getName()) : "no bank");
  if (std::string Refusal = refusalText(MF, Reg); !Refusal.empty())
    return Text + Refusal;
  return Text + "Nothing asked for one: the selector must constrain the "
                "registers of each instruction that it keeps or builds, a COPY "
                "or PHI too.\n";
}

// The linker sends LLVM's calls here: see support/compat/Hooks.h.

using ConstrainHook = const TargetRegisterClass *(Register,
                                                  const TargetRegisterClass &,
                                                  MachineRegisterInfo &);
ConstrainHook realConstrain asm("__real_" CONSTRAIN);
ConstrainHook hookConstrain asm("__wrap_" CONSTRAIN);

const TargetRegisterClass *hookConstrain(Register Reg,
                                         const TargetRegisterClass &Class,
                                         MachineRegisterInfo &MRI) {
  const TargetRegisterClass *Given = realConstrain(Reg, Class, MRI);
  if (!Given && ClassRefusals::active())
    ClassRefusals::active()->note(MRI, Reg, Class);
  return Given;
}

} // namespace iselfuzz
