// What differs between versions in setting up and asking a backend.

#pragma once

#include "support/LLVM.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/CodeGen/GlobalISel/LegalizerInfo.h"
#include "llvm/CodeGen/MIRPrinter.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Target/TargetMachine.h"
#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Analysis/RuntimeLibcallInfo.h"
#endif

namespace iselfuzz {

#if LLVM_VERSION_MAJOR >= 20

inline void printMachineFunction(raw_ostream &OS, const MachineFunction &MF) {
  printMIR(OS, MachineModuleInfo(&MF.getTarget()), MF);
}

/// llc does so too, for IR that is written by hand.
inline void allowUnextendedArguments(TargetMachine &Machine) {
  Machine.Options.VerifyArgABICompliance = false;
}

#else

inline void printMachineFunction(raw_ostream &OS, const MachineFunction &MF) {
  printMIR(OS, MF);
}

inline void allowUnextendedArguments(TargetMachine &) {}

#endif

#if LLVM_VERSION_MAJOR >= 22

inline TargetLibraryInfoImpl libraryOf(const TargetMachine &Machine) {
  return TargetLibraryInfoImpl(Machine.getTargetTriple(),
                               Machine.Options.VecLib);
}

inline void addRuntimeLibrary(legacy::PassManagerBase &Passes,
                              const TargetMachine &Machine) {
  const TargetOptions &Flags = Machine.Options;
  Passes.add(new RuntimeLibraryInfoWrapper(
      Machine.getTargetTriple(), Flags.ExceptionModel, Flags.FloatABIType,
      Flags.EABIVersion, Flags.MCOptions.ABIName, Flags.VecLib));
}

/// Nothing where only a target machine knows it.
inline std::optional<std::string> layoutOfTriple(const Triple &Machine,
                                                 StringRef ABI) {
  return Machine.computeDataLayout(ABI);
}

#else

inline TargetLibraryInfoImpl libraryOf(const TargetMachine &Machine) {
  return TargetLibraryInfoImpl(Machine.getTargetTriple());
}

inline void addRuntimeLibrary(legacy::PassManagerBase &,
                              const TargetMachine &) {}

inline std::optional<std::string> layoutOfTriple(const Triple &, StringRef) {
  return std::nullopt;
}

#endif

#if LLVM_VERSION_MAJOR >= 23

/// Gives \p F the attributes that llc's options stand for, and \p Features.
inline void setAttributesFromOptions(Function &F, StringRef Features) {
  codegen::setFunctionAttributes(F, "", Features);
}

inline FastISel *createFastSelector(const TargetLowering &Lowering,
                                    FunctionLoweringInfo &Function) {
  return Lowering.createFastISel(Function, nullptr, nullptr);
}

inline const MCAsmInfo &syntaxOf(const TargetMachine &Machine) {
  return Machine.getMCAsmInfo();
}

inline bool isWithoutRule(LegalizeActions::LegalizeAction Action) {
  return Action == LegalizeActions::NotFound;
}

#else

inline void setAttributesFromOptions(Function &F, StringRef Features) {
  codegen::setFunctionAttributes("", Features, F);
}

inline FastISel *createFastSelector(const TargetLowering &Lowering,
                                    FunctionLoweringInfo &Function) {
  return Lowering.createFastISel(Function, nullptr);
}

inline const MCAsmInfo &syntaxOf(const TargetMachine &Machine) {
  return *Machine.getMCAsmInfo();
}

inline bool isWithoutRule(LegalizeActions::LegalizeAction Action) {
  return Action == LegalizeActions::NotFound ||
         Action == LegalizeActions::UseLegacyRules;
}

#endif

} // namespace iselfuzz
