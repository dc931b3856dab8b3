#include "target/versions/TypedMIR.h"

#include "target/mir/LowLevelTypes.h"
#include "target/ops/Operation.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/Support/Regex.h"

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

static TypeKind kindFor(Need Wanted, LLT Ty) {
  return Wanted == Need::Float && canBeFloat(Ty) ? TypeKind::Float
                                                 : TypeKind::Integer;
}

TypeKind KindTable::kindOf(const MachineOperand &Operand) const {
  auto Found = Kinds.find(Operand.getReg());
  return Found == Kinds.end() ? iselfuzz::kindOf(typeOf(Operand))
                              : Found->second;
}

/// A result that may be either is a float if one goes in, or one is made of it.
TypeKind KindTable::kindOfResult(const MachineOperand &Result) const {
  const MachineInstr &MI = *Result.getParent();
  Need Own = needOf(Result);
  if (Own == Need::Integer || Own == Need::Float)
    return kindFor(Own, typeOf(Result));
  if (TypeKind Given = kindOf(Own == Need::Shared ? MI.getOperand(0) : Result);
      Given != TypeKind::None)
    return Given;
  bool TakesFloat = any_of(MI.all_uses(), [&](const MachineOperand &Source) {
    return isShared(Source) && kindOf(Source) == TypeKind::Float;
  });
  bool IsWanted = any_of(
      MF.getRegInfo().use_operands(Result.getReg()),
      [](const MachineOperand &Use) { return needOf(Use) == Need::Float; });
  return kindFor(TakesFloat || IsWanted ? Need::Float : Need::Integer,
                 typeOf(Result));
}

void KindTable::castIfNeeded(MachineOperand &Use) {
  MachineInstr &MI = *Use.getParent();
  Need Wanted = needOf(Use);
  if (Wanted == Need::Any)
    return;
  TypeKind Kind = Wanted == Need::Shared ? kindOf(MI.getOperand(0))
                                         : kindFor(Wanted, typeOf(Use));
  if (Kind == kindOf(Use))
    return;
  MachineIRBuilder B(MI);
  if (MI.isPHI()) {
    MachineBasicBlock &From = *MI.getOperand(Use.getOperandNo() + 1).getMBB();
    B.setInsertPt(From, From.getFirstTerminatorForward());
  }
  Use.setReg(B.buildBitcast(withoutKind(typeOf(Use)), Use.getReg()).getReg(0));
  Kinds[Use.getReg()] = Kind;
}

KindTable::KindTable(MachineFunction &MF) : MF(MF) {
  std::vector<MachineInstr *> All;
  for (MachineBasicBlock &Block : MF)
    append_range(All, make_pointer_range(Block));
  for (MachineInstr *MI : All)
    for (const MachineOperand &Result :
         make_filter_range(MI->defs(), mayHaveKind)) {
      TypeKind Kind = kindOfResult(Result);
      Kinds[Result.getReg()] = Kind;
    }
  for (MachineInstr *MI : All) {
    for (MachineOperand &Use :
         make_filter_range(MI->explicit_uses(), mayHaveKind))
      castIfNeeded(Use);
    const MachineOperand *Sides = MI->operands_begin();
    if (MI->getOpcode() == G_BITCAST && kindOf(Sides[0]) == kindOf(Sides[1]) &&
        withoutKind(typeOf(Sides[0])) == withoutKind(typeOf(Sides[1])))
      MI->setDesc(MF.getSubtarget().getInstrInfo()->get(COPY));
  }
}

std::string KindTable::writeInto(StringRef Printed) const {
  StringMap<TypeKind> ByName;
  for (auto [Reg, Kind] : Kinds)
    ByName[to_string(printReg(Reg, nullptr, 0, &MF.getRegInfo()))] = Kind;
  // A register with its type, or a type in memory. bf16 stays as it is.
  static const Regex Typed(
      R"((%[-A-Za-z0-9_.]+)?(:[A-Za-z0-9_]+)?\((<[vscale x0-9]+)?([sif])([0-9]+>?\)))");
  std::string Text = Printed.str();
  for (StringRef Line : split(StringRef(Text).split("\nbody:").second, '\n')) {
    // What is accessed whole has the type of the line's first register.
    std::optional<std::pair<TypeKind, StringRef>> First;
    for (SmallVector<StringRef> Groups; Typed.match(Line, &Groups);
         Line = Line.substr(Groups[0].end() - Line.begin())) {
      TypeKind Kind = TypeKind::Integer;
      if (!Groups[1].empty())
        Kind = ByName.lookup(Groups[1]);
      else if (First && First->second == Groups[5])
        Kind = First->first;
      First = First.value_or(std::pair(Kind, Groups[5]));
      if (Kind != TypeKind::None)
        Text[Groups[4].data() - Text.data()] =
            Kind == TypeKind::Float ? 'f' : 'i';
    }
  }
  return Text;
}

bool hasTypeKinds(StringRef MIR) {
  static const Regex Typed("[( ](i|f|bf)[0-9]+>?\\)");
  return Typed.match(MIR.split("\nbody:").second);
}

} // namespace iselfuzz
