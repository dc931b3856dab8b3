#include "target/explain/dag/Matcher.h"

#include "support/compat/MatcherSteps.h"
#include "target/explain/Guard.h"

#include "llvm/CodeGen/SelectionDAGISel.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/Config/llvm-config.h"

namespace iselfuzz {

std::optional<uint8_t> intrinsicOperand(unsigned Opcode) {
  if (Opcode == ISD::INTRINSIC_WO_CHAIN)
    return 0;
  if (Opcode == ISD::INTRINSIC_W_CHAIN || Opcode == ISD::INTRINSIC_VOID)
    return 1;
  return std::nullopt;
}

bool Matcher::isCandidate(const TablePattern &Pattern) const {
  std::optional<uint8_t> Id = intrinsicOperand(Root->getOpcode());
  for (const PatternCheck &Check : Pattern.Checks) {
    if (Check.What == PatternCheck::Opcode && Check.Path.empty()) {
      if (Check.Value != Root->getOpcode())
        return false;
      if (!Id)
        return true;
    }
    if (Id && Check.What == PatternCheck::Integer &&
        Check.Path == NodePath{*Id})
      return static_cast<uint64_t>(Check.Value) ==
             Root->getConstantOperandVal(*Id);
  }
  return true;
}

SDValue Matcher::at(ArrayRef<uint8_t> Path, Exchange Swap) const {
  SDValue Value(Root, 0);
  for (uint8_t Operand : Path) {
    if (Value.getNode() == Root &&
        (Operand == Swap.first || Operand == Swap.second))
      Operand = Swap.first + Swap.second - Operand;
    if (Operand >= Value.getNumOperands())
      return {};
    Value = Value.getOperand(Operand);
  }
  return Value;
}

bool Matcher::isType(EVT Actual, int64_t Wanted) const {
  if (Wanted == MVT::iPTR)
    return Actual ==
           Selector.TLI->getPointerTy(Selector.CurDAG->getDataLayout());
  return Actual.isSimple() && Actual.getSimpleVT().SimpleTy == Wanted;
}

static bool hasSeveralUsers(SDNode *Node) {
  unsigned Users = 0;
  for (unsigned Result = 0; Result < Node->getNumValues(); ++Result)
    if (Node->getValueType(Result) != MVT::Other &&
        Node->hasAnyUseOfValue(Result))
      Users += SDValue(Node, Result).hasOneUse() ? 1 : 2;
  return Users > 1;
}

bool Matcher::isFoldable(ArrayRef<uint8_t> Path, Exchange Swap) const {
  for (size_t Depth = 1; Depth < Path.size(); ++Depth)
    if (hasSeveralUsers(at(Path.take_front(Depth), Swap).getNode()))
      return false;
  SDValue Value = at(Path, Swap);
  SDNode *User = at(Path.drop_back(), Swap).getNode();
  return Value.hasOneUse() && Selector.IsProfitableToFold(Value, User, Root) &&
         SelectionDAGISel::IsLegalToFold(Value, User, Root, Selector.OptLevel,
                                         /*IgnoreChains=*/true);
}

std::optional<bool> Matcher::askPredicate(const PatternCheck &Check,
                                          SDValue Value, Exchange Swap) const {
  SmallVector<SDValue, 4> Arguments;
  for (const NodePath &Path : Check.Others)
    Arguments.push_back(at(Path, Swap));
  auto Subject = matcher::predicateSubject(Value);
  return guarded([&] {
    return Arguments.empty() ? Selector.CheckNodePredicate(Subject, Check.Value)
                             : Selector.CheckNodePredicateWithOperands(
                                   Subject, Check.Value, Arguments);
  });
}

std::optional<bool> Matcher::askBackend(const PatternCheck &Check,
                                        Exchange Swap) {
  SDValue Value = at(Check.Path, Swap);
  if (!Check.Others.empty())
    return askPredicate(Check, Value, Swap);
  SDNode *User = Check.Path.empty()
                     ? nullptr
                     : at(ArrayRef(Check.Path).drop_back(), Swap).getNode();
  auto [Known, IsNew] =
      Answers.try_emplace({Check.What, Check.Value, Value, User});
  if (!IsNew)
    return Known->second;
  if (Check.What == PatternCheck::NodePredicate)
    return Known->second = askPredicate(Check, Value);
  return Known->second = guarded([&] {
           SmallVector<std::pair<SDValue, SDNode *>, 8> Operands;
           return Check.What == PatternCheck::Subtarget
                      ? Selector.CheckPatternPredicate(Check.Value)
                      : Selector.CheckComplexPattern(Root, User, Value,
                                                     Check.Value, Operands);
         });
}

std::optional<bool> Matcher::passes(const PatternCheck &Check, Exchange Swap) {
  SDValue Value = at(Check.Path, Swap);
  if (!Value)
    return false;
  switch (Check.What) {
  case PatternCheck::Exists:
    return true;
  case PatternCheck::Opcode:
    return Value.getOpcode() == Check.Value;
  case PatternCheck::Type: {
    unsigned Result = Check.Result.value_or(Value.getResNo());
    return Result < Value->getNumValues() &&
           isType(Value->getValueType(Result), Check.Value);
  }
  case PatternCheck::Integer: {
    const auto *Constant = dyn_cast<ConstantSDNode>(Value);
    return Constant && Constant->getAPIntValue().trySExtValue() == Check.Value;
  }
  case PatternCheck::CondCode: {
    const auto *Condition = dyn_cast<CondCodeSDNode>(Value);
    return Condition && Condition->get() == Check.Value;
  }
  case PatternCheck::TypeOperand: {
    const auto *Type = dyn_cast<VTSDNode>(Value);
    return Type && isType(Type->getVT(), Check.Value);
  }
  case PatternCheck::AndMask:
  case PatternCheck::OrMask: {
    bool IsAnd = Check.What == PatternCheck::AndMask;
    if (Value.getOpcode() != (IsAnd ? ISD::AND : ISD::OR))
      return false;
    auto *Mask = dyn_cast<ConstantSDNode>(Value.getOperand(1));
    return guarded([&] {
      SDValue Masked = Value.getOperand(0);
      return Mask && (IsAnd ? Selector.CheckAndMask(Masked, Mask, Check.Value)
                            : Selector.CheckOrMask(Masked, Mask, Check.Value));
    });
  }
  case PatternCheck::AllOnes:
    return ISD::isConstantSplatVectorAllOnes(Value.getNode());
  case PatternCheck::AllZeros:
    return ISD::isConstantSplatVectorAllZeros(Value.getNode());
  case PatternCheck::Same:
    return Value == at(Check.Others.front(), Swap);
  case PatternCheck::Foldable:
    return guarded([&] { return isFoldable(Check.Path, Swap); });
  case PatternCheck::NodePredicate:
  case PatternCheck::ComplexPattern:
  case PatternCheck::Subtarget:
    return askBackend(Check, Swap);
  }
  llvm_unreachable("every check is made");
}

static bool isWithin(ArrayRef<uint8_t> Inner, ArrayRef<uint8_t> Outer) {
  return Inner.take_front(Outer.size()) == Outer;
}

/// Whether \p Later means nothing once \p Failed has failed.
static bool dependsOn(const PatternCheck &Later, const PatternCheck &Failed) {
  switch (Failed.What) {
  case PatternCheck::Exists:
  case PatternCheck::Opcode:
  case PatternCheck::AndMask:
  case PatternCheck::OrMask: {
    // A node has a type whatever it is.
    if (Later.What == PatternCheck::Type && Later.Path == Failed.Path &&
        Failed.What != PatternCheck::Exists)
      return false;
    auto IsLost = [&](const NodePath &Path) {
      return isWithin(Path, Failed.Path);
    };
    return Later.What != PatternCheck::Subtarget &&
           (IsLost(Later.Path) || any_of(Later.Others, IsLost));
  }
  case PatternCheck::Type:
    return Later.What == PatternCheck::ComplexPattern &&
           Later.Path == Failed.Path;
  default:
    return false;
  }
}

MatchOutcome Matcher::compare(const TablePattern &Pattern, Exchange Swap) {
  MatchOutcome Outcome;
  for (auto [Index, Check] : enumerate(Pattern.Checks)) {
    bool IsMoot = any_of(Outcome.Failed, [&](unsigned Failed) {
      return dependsOn(Check, Pattern.Checks[Failed]);
    });
    std::optional<bool> Passed = IsMoot ? std::nullopt : passes(Check, Swap);
    if (!Passed)
      ++Outcome.Skipped;
    else if (!*Passed)
      Outcome.Failed.push_back(Index);
  }
  return Outcome;
}

} // namespace iselfuzz
