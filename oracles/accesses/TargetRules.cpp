#include "oracles/accesses/TargetRules.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/TargetParser/Triple.h"

namespace iselfuzz {

using enum AtomicOrdering;

static StringRef opcodeName(const MachineInstr &MI) {
  return MI.getMF()->getSubtarget().getInstrInfo()->getName(MI.getOpcode());
}

/// Takes the first of \p Stems that \p Name starts with off it.
static bool consumeAny(StringRef &Name, ArrayRef<StringLiteral> Stems) {
  return any_of(Stems,
                [&](StringRef Stem) { return Name.consume_front(Stem); });
}

static AtomicOrdering fromBits(bool Acquires, bool Releases) {
  if (Acquires)
    return Releases ? SequentiallyConsistent : Acquire;
  return Releases ? Release : Monotonic;
}

static std::optional<AtomicOrdering> orderingOnAArch64(StringRef Name) {
  if (consumeAny(Name, {"LDR", "LDUR", "STR", "STUR"}))
    return Monotonic;
  if (consumeAny(Name, {"LDAPR", "LDAPUR"}))
    return Acquire;
  if (!consumeAny(Name, {"LDADD", "LDCLR", "LDEOR", "LDSET", "LDSMAX", "LDSMIN",
                         "LDUMAX", "LDUMIN", "SWP", "CAS"}))
    return std::nullopt;
  Name.consume_front("P");
  bool Acquires = Name.consume_front("A");
  return fromBits(Acquires, Name.starts_with("L"));
}

static std::optional<AtomicOrdering> orderingOnRISCV(StringRef Name) {
  if (!Name.starts_with("AMO"))
    return std::nullopt;
  return fromBits(Name.contains("_AQ"), Name.ends_with("RL"));
}

static std::optional<AtomicOrdering> orderingOnX86(StringRef Name) {
  if (consumeAny(Name, {"MOV8m", "MOV16m", "MOV32m", "MOV64m"}))
    return Release;
  return std::nullopt;
}

/// Nothing if the opcode is not known.
static std::optional<AtomicOrdering> orderingOfOpcode(const MachineInstr &MI) {
  const TargetSubtargetInfo &Subtarget = MI.getMF()->getSubtarget();
  const Triple &Machine = Subtarget.getTargetTriple();
  std::optional<AtomicOrdering> Given;
  if (Machine.isAArch64())
    Given = orderingOnAArch64(opcodeName(MI));
  else if (Machine.isX86())
    Given = orderingOnX86(opcodeName(MI));
  else if (Machine.isRISCV())
    Given = orderingOnRISCV(opcodeName(MI));
  if (Given && Machine.isRISCV() && Subtarget.checkFeatures("+ztso"))
    return SequentiallyConsistent;
  return Given;
}

static bool isFence(const MachineInstr &MI) {
  return is_contained<StringRef>(
      {"DMB", "FENCE", "FENCE_TSO", "MFENCE", "OR32mi8Locked"}, opcodeName(MI));
}

AtomicOrdering orderingOf(const MachineInstr &MI,
                          const MachineMemOperand &Memory) {
  AtomicOrdering Claimed = Memory.getMergedOrdering();
  // An intrinsic such as ldaxr has its ordering in its name.
  bool IsGeneric =
      MI.isPreISelOpcode() && !opcodeName(MI).starts_with("G_INTRINSIC");
  if (IsGeneric)
    return Claimed;
  // A fence may do the work that the opcode does not.
  if (std::optional<AtomicOrdering> Given = orderingOfOpcode(MI))
    return !isAtLeastOrStrongerThan(*Given, Claimed) &&
                   any_of(MI.getParent()->instrs(), isFence)
               ? Claimed
               : *Given;
  if (Memory.isAtomic())
    return Claimed;
  // AMDGPU alone orders its accesses late, by what their operands say.
  return MI.getMF()->getSubtarget().getTargetTriple().isAMDGPU() &&
                 !Memory.isVolatile()
             ? Monotonic
             : SequentiallyConsistent;
}

bool isThreadPrivate(const Triple &Machine, unsigned Space) {
  return (Machine.isAMDGPU() || Machine.isNVPTX()) && Space == 5;
}

bool masksBranches(const Triple &Machine) { return Machine.isAMDGPU(); }

bool keepsControlFlowGraph(const Triple &Machine) {
  return Machine.getArch() != Triple::r600;
}

} // namespace iselfuzz
