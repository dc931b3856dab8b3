#include "target/explain/dag/Notation.h"

#include "target/explain/dag/Matcher.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/SelectionDAG.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Intrinsics.h"

namespace iselfuzz {

static std::string opcodeText(unsigned Opcode, SelectionDAG &DAG) {
  // LLVM names these by what they hold, and the others only through a node.
  if (intrinsicOperand(Opcode))
    return "intrinsic";
  if (Opcode == ISD::CONDCODE)
    return "condition";
  struct BareNode : SDNode {
    BareNode(unsigned Opcode, SDVTList Types)
        : SDNode(Opcode, 0, DebugLoc(), Types) {}
  };
  return BareNode(Opcode, DAG.getVTList(MVT::Other)).getOperationName(&DAG);
}

std::string typeText(int64_t SimpleType) {
  if (SimpleType == MVT::iPTR)
    return "iPTR";
  return EVT(static_cast<MVT::SimpleValueType>(SimpleType)).getEVTString();
}

std::string wantedText(const PatternCheck &Check, SelectionDAG &DAG) {
  switch (Check.What) {
  case PatternCheck::Opcode:
    return opcodeText(Check.Value, DAG);
  case PatternCheck::Integer:
    return itostr(Check.Value);
  case PatternCheck::CondCode:
    return DAG.getCondCode(static_cast<ISD::CondCode>(Check.Value))
        ->getOperationName();
  case PatternCheck::TypeOperand:
    return typeText(Check.Value);
  case PatternCheck::AndMask:
    return "and";
  case PatternCheck::OrMask:
    return "or";
  case PatternCheck::AllOnes:
    return "immAllOnesV";
  case PatternCheck::AllZeros:
    return "immAllZerosV";
  default:
    return "";
  }
}

std::string nameText(SDValue Value, const SelectionDAG &DAG) {
  if (const auto *Type = dyn_cast<VTSDNode>(Value))
    return Type->getVT().getEVTString();
  std::string Name = Value->getOperationName(&DAG);
  if (const auto *Constant = dyn_cast<ConstantSDNode>(Value))
    Name += "<" + toString(Constant->getAPIntValue(), 10, true) + ">";
  return Name;
}

std::string resultsText(const SDNode &Node) {
  return join(
      map_range(Node.values(), [](EVT Type) { return Type.getEVTString(); }),
      ",");
}

static std::string applied(const std::string &Head,
                           ArrayRef<std::string> Operands) {
  return Operands.empty() ? Head
                          : "(" + Head + " " + join(Operands, ", ") + ")";
}

std::string treeText(SDValue Value, const SelectionDAG &DAG, unsigned Depth) {
  std::string Head = nameText(Value, DAG);
  if (Value.getValueType() != MVT::Other)
    Head += ":" + Value.getValueType().getEVTString();
  if (Depth == 0 || Value.getOpcode() == ISD::CopyFromReg)
    return Head;
  std::vector<std::string> Operands;
  for (auto [Index, Operand] : enumerate(Value->op_values()))
    if ((Index != 0 || Operand.getValueType() != MVT::Other) &&
        intrinsicOperand(Value.getOpcode()) != Index)
      Operands.push_back(treeText(Operand, DAG, Depth - 1));
  return applied(Head, Operands);
}

namespace {
/// All that a pattern asks of one node.
struct NodeConstraints {
  std::string Name = "?";
  std::optional<uint8_t> IntrinsicOperand;
  std::string Types, Label;
  std::vector<std::string> Conditions;
  std::map<uint8_t, NodeConstraints> Operands;

  NodeConstraints &at(ArrayRef<uint8_t> Path) {
    return Path.empty() ? *this : Operands[Path[0]].at(Path.drop_front());
  }
  std::string text() const;
};
} // namespace

std::string NodeConstraints::text() const {
  std::string Head = Name + Types + Label;
  if (!Conditions.empty())
    Head += "{" + join(Conditions, ", ") + "}";
  std::vector<std::string> Texts;
  for (const auto &[Index, Operand] : Operands)
    if (IntrinsicOperand != Index)
      Texts.push_back(Operand.text());
  return applied(Head, Texts);
}

static void nameIntrinsic(NodeConstraints &Root, const PatternCheck &Id) {
  if (Id.Path.empty() || Id.Value <= 0 || Id.Value >= Intrinsic::num_intrinsics)
    return;
  NodeConstraints &Call = Root.at(ArrayRef(Id.Path).drop_back());
  if (Call.IntrinsicOperand == Id.Path.back())
    Call.Name = Intrinsic::getBaseName(Id.Value);
}

std::string rootText(const TablePattern &Pattern, SelectionDAG &DAG) {
  NodeConstraints Root;
  for (const PatternCheck &Check : Pattern.Checks)
    if (Check.What == PatternCheck::Opcode && Check.Path.empty()) {
      Root.Name = wantedText(Check, DAG);
      Root.IntrinsicOperand = intrinsicOperand(Check.Value);
    } else if (Check.What == PatternCheck::Integer && Check.Path.size() == 1) {
      nameIntrinsic(Root, Check);
    }
  return Root.Name;
}

std::string patternText(const TablePattern &Pattern, SelectionDAG &DAG) {
  NodeConstraints Root;
  char NextLabel = 'a';
  for (const PatternCheck &Check : Pattern.Checks) {
    NodeConstraints &Node = Root.at(Check.Path);
    if (std::string Name = wantedText(Check, DAG); !Name.empty())
      Node.Name = Name;
    switch (Check.What) {
    case PatternCheck::Opcode:
      Node.IntrinsicOperand = intrinsicOperand(Check.Value);
      break;
    case PatternCheck::Integer:
      nameIntrinsic(Root, Check);
      break;
    case PatternCheck::Type:
      if (Check.Result)
        Node.Conditions.push_back("result " + utostr(*Check.Result) + ":" +
                                  typeText(Check.Value));
      else
        Node.Types = ":" + typeText(Check.Value);
      break;
    case PatternCheck::AndMask:
    case PatternCheck::OrMask:
      Node.Operands[1].Name = itostr(Check.Value);
      break;
    case PatternCheck::Same: {
      std::string &Label = Root.at(Check.Others.front()).Label;
      if (Label.empty())
        Label = std::string(":$") + NextLabel++;
      Node.Label = Label;
      break;
    }
    case PatternCheck::NodePredicate:
      Node.Conditions.push_back("predicate " + itostr(Check.Value));
      break;
    case PatternCheck::ComplexPattern:
      Node.Conditions.push_back("complex pattern " + itostr(Check.Value));
      break;
    default:
      break;
    }
  }
  const TargetInstrInfo &Opcodes = *DAG.getSubtarget().getInstrInfo();
  SmallVector<StringRef> Names;
  for (unsigned Opcode : Pattern.Instructions)
    Names.push_back(Opcodes.getName(Opcode));
  return Root.text() + " -> " +
         (Names.empty() ? "no instruction" : join(Names, ", "));
}

} // namespace iselfuzz
