#include "target/mir/OperandRules.h"

#include "support/compat/CodeGen.h"
#include "target/ops/Operation.h"

#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/InstrTypes.h"

namespace iselfuzz {

using namespace TargetOpcode;

static StringRef unless(bool Holds, StringRef Need) {
  return Holds ? "" : Need;
}

static LLT typeOf(const MachineInstr &MI, unsigned Index) {
  const MachineOperand &Operand = MI.getOperand(Index);
  return Operand.isReg() ? MI.getMF()->getRegInfo().getType(Operand.getReg())
                         : LLT();
}

static unsigned widthOf(const MachineInstr &MI, unsigned Index) {
  LLT Ty = typeOf(MI, Index);
  return Ty.isValid() ? Ty.getScalarSizeInBits() : 0;
}

/// The legalizer widens some operands for its own target's selector.
static bool isLegalized(const MachineInstr &MI) {
  return hasProperty(*MI.getMF(), MachineProperty::Legalized);
}

/// The operands become a library call's arguments as they are.
static StringRef bulkMemoryRule(const MachineInstr &MI) {
  unsigned Opcode = MI.getOpcode(), Length = Opcode == G_BZERO ? 1 : 2;
  if (typeOf(MI, 1).isScalar() && Opcode != G_BZERO && !isLegalized(MI) &&
      typeOf(MI, 1) != LLT::scalar(8))
    return "a value of type s8";
  unsigned PointerWidth = widthOf(MI, 0);
  if (typeOf(MI, 1).isPointer())
    PointerWidth = std::min(PointerWidth, widthOf(MI, 1));
  if (typeOf(MI, Length) != LLT::scalar(PointerWidth))
    return "a length as wide as its pointers";
  return unless(!isInlineBulk(Opcode) || getIConstantVRegValWithLookThrough(
                                             MI.getOperand(Length).getReg(),
                                             MI.getMF()->getRegInfo()),
                "a constant length");
}

static StringRef predicateRule(const MachineInstr &MI) {
  const MachineOperand &Operand = MI.getOperand(1);
  auto Predicate = Operand.isPredicate()
                       ? CmpInst::Predicate(Operand.getPredicate())
                       : CmpInst::BAD_ICMP_PREDICATE;
  return MI.getOpcode() == G_ICMP
             ? unless(CmpInst::isIntPredicate(Predicate), "an intpred")
             : unless(CmpInst::isFPPredicate(Predicate), "a floatpred");
}

static StringRef laneRule(const MachineInstr &MI, unsigned Lane) {
  return unless(isLegalized(MI) ||
                    typeOf(MI, Lane) == typeOf(MI, 1).getScalarType(),
                "an element of the vector's own type");
}

static StringRef alignmentRule(const MachineOperand &Alignment) {
  return unless(Alignment.isImm() && (Alignment.getImm() == 0 ||
                                      isPowerOf2_64(Alignment.getImm())),
                "an alignment that is a power of two");
}

static StringRef phiRule(const MachineInstr &MI) {
  for (unsigned I = 1; I < MI.getNumOperands(); I += 2)
    if (widthOf(MI, 0) && widthOf(MI, I) && typeOf(MI, I) != typeOf(MI, 0))
      return "operands of its result's type";
  return "";
}

/// The verifier compares the sizes of all other copies.
static StringRef scalableCopyRule(const MachineInstr &MI) {
  const TargetRegisterInfo &TRI =
      *MI.getMF()->getRegInfo().getTargetRegisterInfo();
  for (unsigned I : {0, 1}) {
    LLT Ty = typeOf(MI, I);
    Register Other = MI.getOperand(1 - I).getReg();
    if (Ty.isScalableVector() && Other.isPhysical() &&
        Ty.getSizeInBits().getKnownMinValue() >
            TRI.getRegSizeInBits(*TRI.getMinimalPhysRegClass(Other))
                .getKnownMinValue())
      return "a physical register that holds its type";
  }
  return "";
}

StringRef unmetOperandRule(const MachineInstr &MI) {
  if (isa<GVecReduce>(MI))
    return unless(widthOf(MI, 0) >= widthOf(MI, 1),
                  "a result at least as wide as an element");
  switch (MI.getOpcode()) {
  case COPY:
    return scalableCopyRule(MI);
  case PHI:
    return phiRule(MI);
  case G_FRAME_INDEX:
    return unless(MI.getOperand(1).isFI(), "a stack object");
  case G_GLOBAL_VALUE:
    return unless(MI.getOperand(1).isGlobal() || MI.getOperand(1).isSymbol(),
                  "a global");
  case G_ICMP:
  case G_FCMP:
    return predicateRule(MI);
  case G_MEMCPY:
  case G_MEMCPY_INLINE:
  case G_MEMMOVE:
  case G_MEMSET:
  case G_MEMSET_INLINE:
  case G_BZERO:
    return bulkMemoryRule(MI);
  case G_EXTRACT_VECTOR_ELT:
    return laneRule(MI, 0);
  case G_INSERT_VECTOR_ELT:
    return laneRule(MI, 2);
  case G_ASSERT_ALIGN:
  case G_DYN_STACKALLOC:
    return alignmentRule(MI.getOperand(2));
  case G_BRJT:
    return unless(isLegalized(MI) || widthOf(MI, 2) == widthOf(MI, 0),
                  "an index as wide as its pointer");
  default:
    return "";
  }
}

} // namespace iselfuzz
