// The table knows a predicate only by its number. What it objects to is found
// by experiment: it is shown nodes that differ from the real one in one way.

#include "target/explain/dag/Mismatch.h"

#include "target/explain/Guard.h"
#include "target/explain/dag/Notation.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/SelectionDAGISel.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

#include <set>

namespace iselfuzz {

using Question = function_ref<bool(SDValue)>;

static std::string placeText(ArrayRef<uint8_t> Path) {
  if (Path.empty())
    return "the node";
  auto Name = [](uint8_t Index) { return "operand " + utostr(Index); };
  return join(map_range(reverse(Path), Name), " of ");
}

static std::string addressSpaceObjection(MemSDNode &Access, Question Accepts) {
  constexpr unsigned SpacesTried = 512, SpacesNamed = 6;
  unsigned &Space =
      const_cast<MachinePointerInfo &>(Access.getPointerInfo()).AddrSpace;
  std::vector<std::string> Accepted;
  for (unsigned Other = 0; Other < SpacesTried; ++Other) {
    SaveAndRestore Trial(Space, Other);
    if (Accepts(SDValue(&Access, 0)))
      Accepted.push_back(utostr(Other));
  }
  if (Accepted.empty())
    return "";
  if (Accepted.size() > SpacesNamed) {
    Accepted.resize(SpacesNamed);
    Accepted.emplace_back("...");
  }
  return formatv("wants address space {0}, not {1}", join(Accepted, ", "),
                 Space);
}

static std::string alignmentObjection(MemSDNode &Access, Question Accepts) {
  constexpr uint64_t Largest = 256;
  MachineMemOperand &Memory = *Access.getMemOperand();
  uint64_t Actual = Access.getAlign().value();
  SaveAndRestore Original(Memory);
  for (uint64_t Bytes = 2 * Actual; Bytes <= Largest; Bytes *= 2) {
    Memory = MachineMemOperand(
        MachinePointerInfo(Memory.getAddrSpace()), Memory.getFlags(),
        Memory.getSize(), Align(Bytes), Memory.getAAInfo(), nullptr,
        Memory.getSyncScopeID(), Memory.getSuccessOrdering());
    if (Accepts(SDValue(&Access, 0)))
      return formatv("wants align {0}, not {1}", Bytes, Actual);
  }
  return "";
}

/// \p Access with another type in memory. A load extends as \p Extension says.
static SDValue withMemoryType(LSBaseSDNode &Access, EVT Type,
                              ISD::LoadExtType Extension, SelectionDAG &DAG) {
  MachineMemOperand *Memory = DAG.getMachineFunction().getMachineMemOperand(
      Access.getMemOperand(), Access.getPointerInfo(),
      LocationSize::precise(Type.getStoreSize()));
  if (auto *Store = dyn_cast<StoreSDNode>(&Access))
    return DAG.getTruncStore(Store->getChain(), SDLoc(Store), Store->getValue(),
                             Store->getBasePtr(), Type, Memory);
  auto &Load = cast<LoadSDNode>(Access);
  return DAG.getExtLoad(Extension, SDLoc(&Load), Load.getValueType(0),
                        Load.getChain(), Load.getBasePtr(), Type, Memory);
}

static StringRef accessKind(const SDNode &Node) {
  static constexpr StringLiteral Loads[] = {"a plain load", "an extload",
                                            "a sextload", "a zextload"};
  if (const auto *Load = dyn_cast<LoadSDNode>(&Node))
    return Loads[Load->getExtensionType()];
  return cast<StoreSDNode>(Node).isTruncatingStore() ? "a truncating store"
                                                     : "a plain store";
}

static bool isNarrowerForm(MVT Narrow, EVT Wide) {
  if (Wide.isInteger() ? !Narrow.isInteger() : !Narrow.isFloatingPoint())
    return false;
  if (Narrow.isVector() != Wide.isVector() ||
      (Wide.isVector() &&
       Narrow.getVectorElementCount() != Wide.getVectorElementCount()))
    return false;
  return Narrow.getScalarSizeInBits() < Wide.getScalarSizeInBits();
}

static std::string widthObjection(LSBaseSDNode &Access, SelectionDAG &DAG,
                                  Question Accepts) {
  bool IsLoad = isa<LoadSDNode>(Access);
  EVT Value =
      IsLoad ? Access.getValueType(0) : Access.getOperand(1).getValueType();
  SmallSetVector<StringRef, 4> Kinds;
  std::set<std::string> Types;
  auto Try = [&](EVT Type, ISD::LoadExtType Extension) {
    SDValue Variant = guarded([&] {
                        return withMemoryType(Access, Type, Extension, DAG);
                      }).value_or(SDValue());
    if (!Variant || !Accepts(Variant))
      return;
    Kinds.insert(accessKind(*Variant.getNode()));
    Types.insert(Type.getEVTString());
  };
  Try(Value, ISD::NON_EXTLOAD);
  for (MVT Narrow : MVT::all_valuetypes()) {
    if (!isNarrowerForm(Narrow, Value))
      continue;
    Try(Narrow, ISD::EXTLOAD);
    if (IsLoad && Value.isInteger()) {
      Try(Narrow, ISD::SEXTLOAD);
      Try(Narrow, ISD::ZEXTLOAD);
    }
  }
  if (Kinds.empty())
    return "";
  std::string Actual = Access.getMemoryVT().getEVTString();
  if (Kinds.contains(accessKind(Access)))
    return formatv("wants {0} in memory, not {1}", join(Types, " or "), Actual);
  return formatv("wants {0}{1}, not {2} of {3}", join(Kinds, " or "),
                 Types.size() == 1 ? " of " + *Types.begin() : "",
                 accessKind(Access), Actual);
}

static std::string memoryObjection(MemSDNode &Access, SelectionDAG &DAG,
                                   Question Accepts) {
  std::string Text = addressSpaceObjection(Access, Accepts);
  if (Text.empty())
    Text = alignmentObjection(Access, Accepts);
  if (auto *Plain = dyn_cast<LSBaseSDNode>(&Access);
      Text.empty() && Plain && Plain->isUnindexed())
    Text = widthObjection(*Plain, DAG, Accepts);
  return Text;
}

/// The ends of most ranges are at or next to a power of two.
static std::string constantObjection(const ConstantSDNode &Constant,
                                     SelectionDAG &DAG, Question Accepts) {
  EVT Type = Constant.getValueType(0);
  unsigned Bits = Type.getFixedSizeInBits();
  std::optional<APInt> Least, Greatest;
  for (unsigned Bit = 0; Bit < Bits; ++Bit) {
    APInt Power = APInt::getOneBitSet(Bits, Bit);
    for (const APInt &Value : {Power, Power - 1, -Power, 1 - Power}) {
      if (!Accepts(DAG.getConstant(Value, SDLoc(), Type,
                                   Constant.getOpcode() != ISD::Constant)))
        continue;
      Least = APIntOps::smin(Least.value_or(Value), Value);
      Greatest = APIntOps::smax(Greatest.value_or(Value), Value);
    }
  }
  std::string Text = "rejects " + toString(Constant.getAPIntValue(), 10, true);
  if (!Least || !Greatest)
    return Text;
  if (*Least == *Greatest)
    return Text + ", and accepts " + toString(*Least, 10, true);
  return formatv("{0}, and accepts values such as {1} and {2}", Text,
                 toString(*Least, 10, true), toString(*Greatest, 10, true));
}

static std::string objection(const PatternCheck &Check, const Matcher &Match) {
  SelectionDAG &DAG = *Match.Selector.CurDAG;
  SDValue Value = Match.at(Check.Path);
  auto Accepts = [&](SDValue Variant) {
    return Match.askPredicate(Check, Variant).value_or(false);
  };
  std::string Text;
  if (auto *Access = dyn_cast<MemSDNode>(Value))
    Text = memoryObjection(*Access, DAG, Accepts);
  else if (const auto *Constant = dyn_cast<ConstantSDNode>(Value))
    Text = constantObjection(*Constant, DAG, Accepts);
  return Text.empty() ? "rejects it" : Text;
}

static bool holdsData(EVT Type) {
  return Type != MVT::Other && Type != MVT::Glue;
}

static std::string typeMismatch(const PatternCheck &Check, SDValue Value) {
  std::string Place = placeText(Check.Path), Wanted = typeText(Check.Value);
  unsigned Result = Check.Result.value_or(Value.getResNo());
  bool IsOfOperand = !Check.Path.empty() && !Check.Result;
  if (Result >= Value->getNumValues() ||
      !holdsData(Value->getValueType(Result)))
    return IsOfOperand
               ? formatv("{0} is only {1}, where the pattern expects a result "
                         "of type {2}",
                         Place, Value.getValueType().getEVTString(), Wanted)
                     .str()
               : formatv("the pattern expects result {0} of type {1}, which "
                         "{2} lacks: it gives only {3}",
                         Result, Wanted, Place, resultsText(*Value.getNode()))
                     .str();
  if (!IsOfOperand)
    Place = formatv("result {0} of {1}", Result, Place);
  return formatv("{0} is {1}, not {2}", Place,
                 Value->getValueType(Result).getEVTString(), Wanted);
}

static std::string kindMismatch(const PatternCheck &Check, SDValue Value,
                                SelectionDAG &DAG) {
  std::string Place = placeText(Check.Path);
  bool IsOpcode = Check.What == PatternCheck::Opcode;
  if (isa<FrameIndexSDNode>(Value) &&
      (Check.What == PatternCheck::Integer ||
       (IsOpcode &&
        (Check.Value == ISD::Constant || Check.Value == ISD::TargetConstant))))
    return formatv("{0} is a {1}, where the pattern takes an immediate; a "
                   "stack address needs a pattern for {2}",
                   Place, nameText(Value, DAG),
                   Value.getOpcode() == ISD::FrameIndex ? "frameindex"
                                                        : "tframeindex");
  std::string Text = formatv("{0} is {1}, not {2}", Place, nameText(Value, DAG),
                             wantedText(Check, DAG));
  if (IsOpcode && isa<ConstantSDNode>(Value) && Check.Value == ISD::Constant)
    return Text + " (imm in the pattern should be timm)";
  if (IsOpcode && isa<ConstantSDNode>(Value) &&
      Check.Value == ISD::TargetConstant)
    return Text + " (timm in the pattern should be imm)";
  return Text;
}

std::string mismatchText(const PatternCheck &Check, const Matcher &Match) {
  SelectionDAG &DAG = *Match.Selector.CurDAG;
  SDValue Value = Match.at(Check.Path);
  std::string Place = placeText(Check.Path);
  if (!Value)
    return "there is no " + Place;
  switch (Check.What) {
  case PatternCheck::Type:
    return typeMismatch(Check, Value);
  case PatternCheck::AndMask:
  case PatternCheck::OrMask:
    return formatv("{0} is no {1} with the mask {2}", Place,
                   wantedText(Check, DAG), Check.Value);
  case PatternCheck::Same:
    return Place + " is not the same as " + placeText(Check.Others.front());
  case PatternCheck::Foldable:
    return Place + " cannot be folded in: it has other users, or its chain is "
                   "in the way";
  case PatternCheck::NodePredicate:
    return formatv("predicate {0} on {1} {2}", Check.Value, Place,
                   objection(Check, Match));
  case PatternCheck::ComplexPattern:
    return formatv("complex pattern {0} rejects {1}, {2}", Check.Value, Place,
                   treeText(Value, DAG, 1));
  case PatternCheck::Subtarget:
    return formatv("it is off for this subtarget or function: pattern "
                   "predicate {0} is false",
                   Check.Value);
  default:
    return kindMismatch(Check, Value, DAG);
  }
}

} // namespace iselfuzz
