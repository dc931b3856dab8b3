// The frame of a MIR case: its module, the target's calling convention around
// its body, and its text. All of this calls target code, so it runs in a
// worker.

#pragma once

#include "target/profile/ProgramFilter.h"

#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace iselfuzz {

/// What the cases of one target share.
class MIRTarget {
public:
  explicit MIRTarget(const TargetSpec &Spec);

  /// The MIRTarget for \p Spec. A worker keeps each one, since setting a
  /// backend up costs more than many cases do.
  static MIRTarget &get(const TargetSpec &Spec);

  LLT pointer(unsigned Space) const {
    return LLT::pointer(Space, Layout.getPointerSizeInBits(Space));
  }
  /// The type of an offset from \p Pointer, which may be a vector.
  LLT offsetType(LLT Pointer) const;
  bool isIntegral(LLT Pointer) const {
    return !Layout.isNonIntegralAddressSpace(
        Pointer.getScalarType().getAddressSpace());
  }

  const TargetSpec Spec;
  const ProgramFilter Allowed;
  const std::unique_ptr<TargetMachine> Machine;
  const DataLayout Layout;
  /// The widest integer that a register holds.
  const LLT Word;
  /// One for each address space, the default first.
  SmallVector<LLT> Pointers;
};

/// Where in GlobalISel's pipeline a case is meant to enter.
enum class MIRStart { AfterTranslator, BeforeLegalizer };

/// The function @f of a case, from its signature to its text.
class CaseFunction {
public:
  CaseFunction(MIRTarget &Target, FunctionType *Signature);

  /// Receives the parameters. False if the target cannot lower the signature.
  bool enter();
  /// Whether it holds nothing that the profile leaves out.
  bool isWithinLimits() const { return Target.Allowed.excess(MF).empty(); }
  /// Returns \p Result, if there is one, and drops what nothing uses. False if
  /// the target cannot lower the return.
  bool leave(Register Result);

  bool passesVerifier() const;
  bool hasOddType() const;
  std::string print(MIRStart Start) const;

  MIRTarget &Target;
  Module M;
  MachineIRBuilder Builder;
  /// Set by enter().
  SmallVector<Register> Parameters;

private:
  MachineModuleInfo MachineModule;
  Function &F;
  MachineFunction &MF;
};

} // namespace iselfuzz
