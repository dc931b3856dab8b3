#include "oracles/stages/Culprit.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

static TracedRegister describe(const MachineInstr &MI) {
  TracedRegister Traced;
  Traced.Operation.Opcode = operationName(MI);
  Traced.IsArtifact =
      isa<GMergeLikeInstr, GUnmerge, GImplicitDef>(MI) ||
      is_contained({TargetOpcode::COPY, TargetOpcode::G_ANYEXT,
                    TargetOpcode::G_SEXT, TargetOpcode::G_ZEXT,
                    TargetOpcode::G_TRUNC, TargetOpcode::G_CONSTANT,
                    TargetOpcode::G_FCONSTANT, TargetOpcode::G_ASSERT_SEXT,
                    TargetOpcode::G_ASSERT_ZEXT},
                   MI.getOpcode());
  SmallSetVector<LLT, 4> Types;
  for (const MachineOperand &Operand : MI.explicit_operands()) {
    if (!Operand.isReg() || !Operand.getReg().isVirtual())
      continue;
    if (LLT Ty = MI.getMF()->getRegInfo().getType(Operand.getReg());
        Ty.isValid() && Types.insert(Ty))
      Traced.Operation.Types.push_back(formatv("{0}", Ty));
    if (Operand.isUse())
      Traced.Operands.push_back(Operand.getReg());
  }
  return Traced;
}

RegisterTrace traceRegisters(const MachineFunction &MF,
                             const PassQuestion &Question, Trial Run,
                             LiftOptions Options) {
  StageLifter Stages(MF, Question);
  Module &M = Stages.module();
  RegisterTrace Trace;
  // The interpreter shows what a function leaves in globals, so each register
  // gets one.
  StringMap<Register> Probes;
  auto Probe = [&](BitBuilder &B, const MachineInstr &MI, Register Reg,
                   Value *V) {
    auto *Slot =
        new GlobalVariable(M, V->getType(), false, GlobalValue::ExternalLinkage,
                           PoisonValue::get(V->getType()), "probe");
    B.CreateAlignedStore(V, Slot, Align(1));
    Probes[Slot->getName()] = Reg;
    Trace[Reg] = describe(MI);
    Trace[Reg].IsPacked =
        V->getType()->isVectorTy() &&
        !isPowerOf2_32(B.sizeOf(V->getType()->getScalarType()));
  };
  Options.OnResult = Probe;
  Function *Lifted = Stages.lift(MF, Options).Lifted;
  if (!Lifted)
    return {};
  RefOutcome Outcome = runStage(*Lifted, Run, Question.Target.Semantics);
  if (Outcome.End != RefOutcome::Kind::Returned)
    return {};
  for (auto &[Name, Bytes] : Outcome.Globals)
    if (Register Reg = Probes.lookup(Name))
      Trace[Reg].Value = std::move(Bytes);
  return Trace;
}

static bool differs(const RefBytes &Old, const RefBytes &New,
                    bool PoisonCounts) {
  for (auto [OldByte, OldMask, NewByte, NewMask] :
       zip(Old.Bytes, Old.Defined, New.Bytes, New.Defined))
    if (OldMask & (PoisonCounts ? ~NewMask : NewMask & (OldByte ^ NewByte)))
      return true;
  return false;
}

/// Whether some register of \p After starts with \p Gone, as it would if the
/// pass had only widened it. Zero and all ones prove nothing.
static bool livesOn(const TracedRegister &Gone, const RegisterTrace &After) {
  if (Gone.IsPacked)
    return false;
  const RefBytes &Old = Gone.Value;
  bool HasOne = false, HasZero = false;
  for (auto [Byte, Mask] : zip(Old.Bytes, Old.Defined)) {
    HasOne |= (Byte & Mask) != 0;
    HasZero |= (~Byte & Mask) != 0;
  }
  return HasOne && HasZero && any_of(After, [&](const auto &Entry) {
           const RefBytes &New = Entry.second.Value;
           return New.Bytes.size() >= Old.Bytes.size() &&
                  !differs(Old, New, false) && !differs(Old, New, true);
         });
}

/// The only operation among \p Suspects that is no artifact, or \p Otherwise if
/// they all are.
static const BlamedStep *
onlyOperation(ArrayRef<const TracedRegister *> Suspects,
              const BlamedStep *Otherwise) {
  const BlamedStep *Only = nullptr;
  for (const TracedRegister *Suspect : Suspects) {
    if (Suspect->IsArtifact)
      continue;
    if (Only && *Only != Suspect->Operation)
      return nullptr;
    Only = &Suspect->Operation;
  }
  return Only ? Only : Otherwise;
}

const BlamedStep *findCulprit(const RegisterTrace &Before,
                              const RegisterTrace &After, bool PoisonCounts) {
  if (After.empty())
    return nullptr;
  SetVector<const TracedRegister *> Suspects;
  for (const auto &[Reg, Old] : Before) {
    const auto *New = After.find(Reg);
    if (New == After.end() ||
        !differs(Old.Value, New->second.Value, PoisonCounts))
      continue;
    // The fault may as well lie in an operand that the pass did away with.
    Suspects.insert(&Old);
    for (size_t I = 0; I != Suspects.size(); ++I)
      for (Register Operand : Suspects[I]->Operands)
        if (const auto *Gone = Before.find(Operand);
            Gone != Before.end() && !After.contains(Operand) &&
            !livesOn(Gone->second, After))
          Suspects.insert(&Gone->second);
    return onlyOperation(Suspects.getArrayRef(), &Old.Operation);
  }
  for (const auto &[Reg, Old] : Before)
    if (!After.contains(Reg) && !livesOn(Old, After))
      Suspects.insert(&Old);
  return onlyOperation(Suspects.getArrayRef(), nullptr);
}

} // namespace iselfuzz
