#include "target/explain/Wording.h"

#include "support/compat/Passes.h"
#include "target/explain/Guard.h"
#include "target/explain/LegalizerTrace.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/RegisterBank.h"
#include "llvm/CodeGen/SelectionDAG.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

std::string oneLine(StringRef Text) {
  constexpr size_t Half = 120;
  SmallVector<StringRef> Words;
  SplitString(Text, Words);
  std::string Line = join(Words, " ");
  if (Line.size() > 2 * Half + 5)
    Line.replace(Half, Line.size() - 2 * Half, " ... ");
  return Line;
}

std::string instructionText(const MachineInstr &MI, ModuleSlotTracker &Slots) {
  std::string Text;
  raw_string_ostream OS(Text);
  MI.print(OS, Slots, /*IsStandalone=*/true, /*SkipOpers=*/false,
           /*SkipDebugLoc=*/true, /*AddNewLine=*/false,
           MI.getMF()->getSubtarget().getInstrInfo());
  return oneLine(Text);
}

static StringRef opcodeName(const MachineInstr &MI) {
  return MI.getMF()->getSubtarget().getInstrInfo()->getName(MI.getOpcode());
}

/// The method of LegalizerHelper that changes a type as \p Action says, or "".
static StringRef retypingMethod(LegalizeAction Action) {
  switch (Action) {
  case LegalizeActions::NarrowScalar:
    return "narrowScalar";
  case LegalizeActions::WidenScalar:
    return "widenScalar";
  case LegalizeActions::FewerElements:
    return "fewerElementsVector";
  case LegalizeActions::MoreElements:
    return "moreElementsVector";
  case LegalizeActions::Bitcast:
    return "bitcast";
  default:
    return "";
  }
}

std::string ruleText(const MachineInstr &MI, const LegalizeActionStep &Rule) {
  if (isa<GIntrinsic>(MI))
    return "an intrinsic has no rules: the target's code decides";
  std::string Text;
  raw_string_ostream OS(Text);
  OS << opcodeName(MI) << " {";
  interleaveComma(queryTypes(MI), OS);
  OS << '}';
  for (const MachineMemOperand *Access : MI.memoperands()) {
    OS << ", memory " << Access->getMemoryType() << " align "
       << Access->getAlign().value();
    if (Access->isAtomic())
      OS << ' ' << toIRString(Access->getSuccessOrdering());
  }
  OS << ": " << Rule.Action;
  if (!retypingMethod(Rule.Action).empty())
    OS << " type " << Rule.TypeIdx << " to " << Rule.NewType;
  return Text;
}

/// A rule set says Unsupported both when a rule does and when none matches.
/// Only in the second case does one more rule, at the end, change the answer.
static bool matchesNoRule(const MachineInstr &MI) {
  LegalizeRuleSet Rules =
      MI.getMF()->getSubtarget().getLegalizerInfo()->getActionDefinitions(
          MI.getOpcode());
  SmallVector<LLT, 4> Types = queryTypes(MI);
  SmallVector<LegalityQuery::MemDesc, 2> Accesses;
  for (const MachineMemOperand *Access : MI.memoperands())
    Accesses.emplace_back(*Access);
  return Rules.custom().apply({MI.getOpcode(), Types, Accesses}).Action ==
         LegalizeActions::Custom;
}

std::string refusalText(const MachineInstr &MI,
                        const LegalizeActionStep &Rule) {
  if (isWithoutRule(Rule.Action))
    return formatv("No rule matched: the target has no rules for {0}, or none "
                   "for these types.",
                   opcodeName(MI));
  switch (Rule.Action) {
  case LegalizeActions::Unsupported:
    return matchesNoRule(MI)
               ? formatv("No rule matched: the target's rules for {0} do not "
                         "cover these types.",
                         opcodeName(MI))
                     .str()
               : "A rule matched, and says that this is unsupported.";
  case LegalizeActions::Custom:
    return formatv("The target's own code, {0}, gave up.",
                   isa<GIntrinsic>(MI) ? "legalizeIntrinsic"
                                       : "legalizeCustom");
  default:
    StringRef Method = Rule.Action == LegalizeActions::Lower ? "lower"
                       : Rule.Action == LegalizeActions::Libcall
                           ? "libcall"
                           : retypingMethod(Rule.Action);
    return formatv("A rule matched, but LegalizerHelper::{0} cannot do what "
                   "it asks for this {1}.",
                   Method, opcodeName(MI));
  }
}

/// Whether the two types of \p MI cannot be the other way round. Only then does
/// a rule for the exchanged types point at a mistake.
static bool hasOrderedTypes(const MachineInstr &MI) {
  using namespace TargetOpcode;
  return is_contained({G_UNMERGE_VALUES, G_MERGE_VALUES, G_BUILD_VECTOR,
                       G_CONCAT_VECTORS, G_EXTRACT, G_INSERT, G_TRUNC, G_ZEXT,
                       G_SEXT, G_ANYEXT, G_FPEXT, G_FPTRUNC, G_INTTOPTR,
                       G_PTRTOINT, G_PTR_ADD},
                      MI.getOpcode());
}

static bool accepts(LegalizeAction Action) {
  return Action == LegalizeActions::Legal || Action == LegalizeActions::Custom;
}

/// The rules may crash on types that \p MI cannot have.
static LegalizeAction actionFor(const MachineInstr &MI, LLT First, LLT Second) {
  const LegalizerInfo &Rules = *MI.getMF()->getSubtarget().getLegalizerInfo();
  LLT Types[] = {First, Second};
  return guarded([&] {
           return Rules.getAction(LegalityQuery(MI.getOpcode(), Types)).Action;
         })
      .value_or(LegalizeActions::Unsupported);
}

/// Sound rules often leave the order of two types to the verifier.
static bool ignoresOrder(const MachineInstr &MI, ArrayRef<LLT> Own) {
  SmallVector<LLT> Types(Own);
  for (unsigned Bits : {8, 16, 32, 64})
    Types.push_back(LLT::scalar(Bits));
  for (LLT First : Types)
    for (LLT Second : Types)
      if (First != Second && accepts(actionFor(MI, First, Second)) &&
          accepts(actionFor(MI, Second, First)))
        return true;
  return false;
}

std::string exchangedText(const MachineInstr &MI,
                          const LegalizeActionStep &Rule) {
  if (!hasOrderedTypes(MI) || accepts(Rule.Action))
    return "";
  SmallVector<LLT, 4> Types = queryTypes(MI);
  LegalizeAction Action = actionFor(MI, Types[1], Types[0]);
  // An unmerge's indices are mixed up so often that less evidence will do.
  if (!accepts(Action) || (!isa<GUnmerge>(MI) && ignoresOrder(MI, Types)))
    return "";
  std::string Text;
  raw_string_ostream(Text)
      << "they answer " << Action << " for " << opcodeName(MI) << " {"
      << Types[1] << ", " << Types[0]
      << "}, with the indices exchanged. Type 0 is the result's, " << Types[0]
      << ", and type 1 the "
      << (MI.getOpcode() == TargetOpcode::G_INSERT || isa<GPtrAdd>(MI)
              ? "second operand's, "
              : "source's, ")
      << Types[1] << '.';
  return Text;
}

static void describeRegister(raw_ostream &OS, const MachineOperand &Operand,
                             const MachineRegisterInfo &MRI) {
  const TargetRegisterInfo *TRI = MRI.getTargetRegisterInfo();
  Register Reg = Operand.getReg();
  OS << "  " << printReg(Reg, TRI, 0, &MRI) << ": ";
  if (LLT Type = MRI.getType(Reg); Type.isValid()) {
    OS << Type << ", ";
    if (Type.isPointerOrPointerVector())
      OS << Type.getScalarSizeInBits() << "-bit pointer into address space "
         << Type.getScalarType().getAddressSpace() << ", ";
  }
  if (const TargetRegisterClass *Class = MRI.getRegClassOrNull(Reg))
    OS << "class " << TRI->getRegClassName(Class);
  else if (const RegisterBank *Bank = MRI.getRegBankOrNull(Reg))
    OS << "bank " << Bank->getName() << ", no class";
  else
    OS << "no bank, no class";
  if (const MachineInstr *Def = MRI.getUniqueVRegDef(Reg);
      Def && Operand.isUse())
    OS << ", defined by " << opcodeName(*Def);
  OS << '\n';
}

std::string operandsText(const MachineInstr &MI) {
  constexpr unsigned MaxRegisters = 8;
  std::string Text;
  raw_string_ostream OS(Text);
  SmallDenseSet<Register> Seen;
  for (const MachineOperand &Operand : MI.operands())
    if (Operand.isReg() && Operand.getReg().isVirtual() &&
        Seen.insert(Operand.getReg()).second && Seen.size() <= MaxRegisters)
      describeRegister(OS, Operand, MI.getMF()->getRegInfo());
  if (Seen.size() > MaxRegisters)
    OS << "  and " << Seen.size() - MaxRegisters << " more registers\n";
  for (const MachineMemOperand *Access : MI.memoperands())
    OS << "  memory: " << Access->getMemoryType() << " in address space "
       << Access->getAddrSpace() << ", align " << Access->getAlign().value()
       << '\n';
  return Text;
}

/// Chains and glue do not.
static bool holdsData(EVT Type) {
  return Type.isInteger() || Type.isFloatingPoint();
}

static void describeValueType(raw_ostream &OS, EVT Type,
                              const SelectionDAG &DAG, bool Divergent) {
  const TargetLowering &Lowering = DAG.getTargetLoweringInfo();
  OS << Type.getEVTString();
  if (Lowering.isTypeLegal(Type))
    OS << ", class "
       << DAG.getSubtarget().getRegisterInfo()->getRegClassName(
              Lowering.getRegClassFor(Type.getSimpleVT(), Divergent));
  else if (holdsData(Type))
    OS << ", no class";
}

static StringRef actionName(TargetLowering::LegalizeAction Action) {
  return std::array{"Legal", "Promote", "Expand", "LibCall", "Custom"}[Action];
}

/// Which of a node's types its action is filed under depends on the opcode.
static void describeActions(raw_ostream &OS, const SDNode &Node,
                            const SelectionDAG &DAG) {
  if (Node.isTargetOpcode()) {
    OS << "The target's own lowering or combines made this node, and no "
          "pattern matches it.\n";
    return;
  }
  SmallVector<EVT> Types(Node.values());
  for (SDValue Operand : Node.op_values())
    Types.push_back(Operand.getValueType());
  if (isa<MemSDNode>(Node)) // The rest are addresses.
    Types = {*find_if(Types, holdsData)};
  OS << "The operation action for " << Node.getOperationName(&DAG) << " is ";
  ListSeparator Comma;
  for (auto [Index, Type] : enumerate(Types))
    if (holdsData(Type) &&
        !is_contained(ArrayRef(Types).take_front(Index), Type))
      OS << Comma
         << actionName(DAG.getTargetLoweringInfo().getOperationAction(
                Node.getOpcode(), Type))
         << " on " << Type.getEVTString();
  OS << ". The node outlived legalization, and no pattern matches it.\n";
}

std::string nodeText(const SDNode &Node, const SelectionDAG &DAG) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "The node is " << Node.getOperationName(&DAG) << ":\n";
  for (auto [Index, Type] : enumerate(Node.values())) {
    describeValueType(OS << "  result " << Index << ": ", Type, DAG,
                      Node.isDivergent());
    OS << '\n';
  }
  for (auto [Index, Operand] : enumerate(Node.op_values())) {
    describeValueType(OS << "  operand " << Index << ": ",
                      Operand.getValueType(), DAG, Operand->isDivergent());
    OS << ", defined by " << Operand->getOperationName(&DAG) << '\n';
  }
  if (const auto *Access = dyn_cast<MemSDNode>(&Node))
    OS << "  memory: " << Access->getMemoryVT().getEVTString()
       << " in address space " << Access->getAddressSpace() << ", align "
       << Access->getAlign().value() << '\n';
  if (const auto *Cast = dyn_cast<AddrSpaceCastSDNode>(&Node))
    OS << "  from address space " << Cast->getSrcAddressSpace() << " to "
       << Cast->getDestAddressSpace() << '\n';
  describeActions(OS, Node, DAG);
  return Text;
}

} // namespace iselfuzz
