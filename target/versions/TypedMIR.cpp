#include "target/versions/TypedMIR.h"

#include "target/mir/LowLevelTypes.h"
#include "target/ops/Operation.h"

#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

namespace iselfuzz {

using namespace TargetOpcode;

namespace {
/// What an instruction asks of an operand. All of its Shared ones have one
/// kind.
enum class Need { Any, Integer, Float, Shared };
} // namespace

static LLT typeOf(const MachineOperand &Operand) {
  return Operand.getParent()->getMF()->getRegInfo().getType(Operand.getReg());
}

static bool mayHaveKind(const MachineOperand &Operand) {
  return Operand.isReg() && typeOf(Operand).isValid() &&
         !typeOf(Operand).isPointerOrPointerVector();
}

/// Whether \p MI takes a value apart, or widens its access, other than by
/// lanes.
static bool changesWidth(const MachineInstr &MI) {
  if (const auto *Access = dyn_cast<GLoadStore>(&MI))
    return Access->getMMO().getMemoryType().getSizeInBits() !=
           typeOf(MI.getOperand(0)).getSizeInBits();
  return widthOf(typeOf(MI.getOperand(0))) !=
         widthOf(typeOf(MI.getOperand(MI.getNumOperands() - 1)));
}

static Need needOf(const MachineOperand &Operand) {
  const MachineInstr &MI = *Operand.getParent();
  unsigned Index = Operand.getOperandNo();
  auto FloatIf = [](bool Is) { return Is ? Need::Float : Need::Integer; };
  auto SharedIf = [](bool Is) { return Is ? Need::Shared : Need::Integer; };
  if (MI.isCopy())
    return all_of(MI.operands(), mayHaveKind) ? Need::Shared : Need::Any;
  if (MI.getOpcode() == G_SPLAT_VECTOR)
    return SharedIf(!changesWidth(MI));
  if (MI.getOpcode() == G_ATOMICRMW_XCHG)
    return Need::Shared;
  const Operation &Op = operationOf(MI.getOpcode());
  using enum TypeRule;
  switch (Op.Rule) {
  case None:
    return Op.Generic && Op.isIn(Family::Branch | Family::Scalable)
               ? Need::Integer
               : Need::Any;
  case Undefined:
  case Bitcast:
  case IndexedLoad:
  case IndexedStore:
    return Need::Any;
  case Load:
  case Store:
    return changesWidth(MI) ? Need::Integer : Need::Any;
  case Copy:
  case Phi:
  case BuildVector:
  case Concat:
  case Shuffle:
  case ExtractSubvector:
  case InsertSubvector:
    return Need::Shared;
  case Unmerge:
    return SharedIf(!changesWidth(MI));
  case Select:
    return SharedIf(Index != 1);
  case Compress:
  case ExtractElement:
    return SharedIf(Index != 2);
  case InsertElement:
    return SharedIf(Index != 3);
  case FloatCompare:
  case FloatClass:
  case FloatToInteger:
  case FloatToLong:
    return FloatIf(Index != 0);
  case IntegerToFloat:
    return FloatIf(Index == 0);
  case FloatScale:
    return FloatIf(Index != 2);
  case FloatSplit:
    return FloatIf(Index != 1);
  default:
    return FloatIf(Op.usesFloats());
  }
}

static bool isShared(const MachineOperand &Operand) {
  return mayHaveKind(Operand) && needOf(Operand) == Need::Shared;
}

/// A float keeps its format.
static LLT asKind(LLT Ty, TypeKind Kind) {
  if (kindOf(Ty) == Kind || (Kind == TypeKind::Float && !canBeFloat(Ty)))
    return Ty;
  return withKind(Ty, Kind);
}

static TypeKind kindFor(Need Wanted) {
  return Wanted == Need::Float ? TypeKind::Float : TypeKind::Integer;
}

/// A result that may be either is a float if one goes in, or one is made of it.
static TypeKind kindOfResult(const MachineOperand &Result) {
  const MachineInstr &MI = *Result.getParent();
  Need Own = needOf(Result);
  if (Own == Need::Integer || Own == Need::Float)
    return kindFor(Own);
  const MachineOperand &Leader =
      Own == Need::Shared ? MI.getOperand(0) : Result;
  if (TypeKind Given = kindOf(typeOf(Leader)); Given != TypeKind::None)
    return Given;
  bool TakesFloat = any_of(MI.all_uses(), [](const MachineOperand &Source) {
    return isShared(Source) && kindOf(typeOf(Source)) == TypeKind::Float;
  });
  bool IsWanted = any_of(
      MI.getMF()->getRegInfo().use_operands(Result.getReg()),
      [](const MachineOperand &Use) { return needOf(Use) == Need::Float; });
  return (TakesFloat || IsWanted) && canBeFloat(typeOf(Result))
             ? TypeKind::Float
             : TypeKind::Integer;
}

static void castIfNeeded(MachineOperand &Use) {
  MachineInstr &MI = *Use.getParent();
  Need Wanted = needOf(Use);
  if (Wanted == Need::Any)
    return;
  LLT Ty = asKind(typeOf(Use), Wanted == Need::Shared
                                   ? kindOf(typeOf(MI.getOperand(0)))
                                   : kindFor(Wanted));
  if (areIdentical(Ty, typeOf(Use)))
    return;
  MachineIRBuilder B(MI);
  if (MI.isPHI()) {
    MachineBasicBlock &From = *MI.getOperand(Use.getOperandNo() + 1).getMBB();
    B.setInsertPt(From, From.getFirstTerminatorForward());
  }
  Use.setReg(B.buildBitcast(Ty, Use.getReg()).getReg(0));
}

static void typeMemory(MachineInstr &MI) {
  for (MachineMemOperand *Access : MI.memoperands()) {
    LLT Stored = Access->getMemoryType();
    if (!Stored.isValid() || Stored.isPointerOrPointerVector())
      continue;
    bool IsWhole = mayHaveKind(MI.getOperand(0)) &&
                   withoutKind(Stored) == typeOf(MI.getOperand(0));
    Access->setType(IsWhole ? typeOf(MI.getOperand(0))
                    : kindOf(Stored) == TypeKind::None
                        ? withKind(Stored, TypeKind::Integer)
                        : Stored);
  }
}

bool hasTypeKinds(const MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  return any_of(seq(MRI.getNumVirtRegs()), [&](unsigned Index) {
    return kindOf(MRI.getType(Register::index2VirtReg(Index))) !=
           TypeKind::None;
  });
}

void assignTypeKinds(MachineFunction &MF) {
  if (!typesHaveKinds())
    return;
  std::vector<MachineInstr *> All;
  for (MachineBasicBlock &Block : MF)
    append_range(All, make_pointer_range(Block));
  for (MachineInstr *MI : All)
    for (const MachineOperand &Result :
         make_filter_range(MI->defs(), mayHaveKind))
      MF.getRegInfo().setType(Result.getReg(),
                              asKind(typeOf(Result), kindOfResult(Result)));
  for (MachineInstr *MI : All) {
    for (MachineOperand &Use :
         make_filter_range(MI->explicit_uses(), mayHaveKind))
      castIfNeeded(Use);
    typeMemory(*MI);
    if (MI->getOpcode() == G_BITCAST &&
        areIdentical(typeOf(MI->getOperand(0)), typeOf(MI->getOperand(1))))
      MI->setDesc(MF.getSubtarget().getInstrInfo()->get(COPY));
  }
}

} // namespace iselfuzz
