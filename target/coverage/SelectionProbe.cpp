#include "target/coverage/SelectionProbe.h"

#include "support/Random.h"
#include "support/compat/CodeGen.h"
#include "support/compat/Hooks.h"
#include "target/coverage/FiredPattern.h"

#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/SelectionDAGISel.h"
#include "llvm/CodeGen/TargetLowering.h"

namespace iselfuzz {

/// Keeps apart the numbers of opcodes and actions that each stage has.
enum Stage : uint8_t { DAGTypes, DAGOperations, DAGMatch, Generic };

/// The same in every process, which llvm::hash_combine need not be.
static uint64_t mix(std::initializer_list<uint64_t> Parts) {
  uint64_t Hash = 0;
  for (uint64_t Part : Parts)
    Hash = Random::deriveSeed(Hash, Part);
  return Hash;
}

/// Legalizers round sizes up to a power of two, so i33 and i47 fare alike.
/// Telling all sizes apart would make most programs look new.
static uint64_t sizeClass(uint64_t Size) {
  return 2 * Log2_64_Ceil(Size) + isPowerOf2_64(Size);
}

static uint64_t typeClass(LLT Type) {
  if (!Type.isValid())
    return 0;
  LLT Lane = Type.getScalarType();
  ElementCount Lanes =
      Type.isVector() ? Type.getElementCount() : ElementCount::getFixed(1);
  return mix({sizeClass(Lane.getSizeInBits()),
              Lane.isPointer() ? Lane.getAddressSpace() + 1 : 0,
              sizeClass(Lanes.getKnownMinValue()), Lanes.isScalable()});
}

static uint64_t typeClass(EVT Type) {
  if (Type.isVector())
    return mix({typeClass(Type.getVectorElementType()),
                sizeClass(Type.getVectorMinNumElements()),
                Type.isScalableVector()});
  return Type.isSimple() ? mix({0, Type.getSimpleVT().SimpleTy})
                         : mix({1, sizeClass(Type.getFixedSizeInBits())});
}

/// The type that \p Node works on: for a store, that of the value.
static EVT mainType(const SDNode &Node) {
  if (const auto *Store = dyn_cast<StoreSDNode>(&Node))
    return Store->getValue().getValueType();
  return Node.getValueType(0);
}

static uint64_t operationOf(const SDNode &Node) {
  uint64_t Intrinsic = 0;
  if (Node.getOpcode() == ISD::INTRINSIC_WO_CHAIN)
    if (const auto *Id = dyn_cast<ConstantSDNode>(Node.getOperand(0)))
      Intrinsic = Id->getZExtValue();
  return mix({Node.getOpcode(), Intrinsic, typeClass(mainType(Node))});
}

static uint64_t operationOf(const MachineInstr &MI) {
  const auto *Call = dyn_cast<GIntrinsic>(&MI);
  uint64_t Hash =
      mix({Generic, MI.getOpcode(), Call ? Call->getIntrinsicID() : 0});
  for (LLT Type : queryTypes(MI))
    Hash = mix({Hash, typeClass(Type)});
  return Hash;
}

void SelectionProbe::noteStep(const LegalizerStep &Step,
                              const MachineInstr &MI) {
  // Artifacts pair any two types, and say little that their makers have not.
  if (Step.Rule)
    Reached.insert(makeFeature(
        FeatureKind::Decision,
        mix({operationOf(MI), Step.Rule->Action, Step.Rule->TypeIdx})));
}

void SelectionProbe::noteTypeActions(const SelectionDAG &DAG) {
  const TargetLowering &Lowering = DAG.getTargetLoweringInfo();
  // The action follows from the type. Asking for it could crash here, and not
  // where the legalizer would.
  for (const SDNode &Node : DAG.allnodes())
    if (Node.getNumOperands() && !Lowering.isTypeLegal(mainType(Node)))
      Reached.insert(makeFeature(FeatureKind::Decision,
                                 mix({DAGTypes, operationOf(Node)})));
}

void SelectionProbe::noteOperationActions(const SelectionDAG &DAG) {
  const TargetLowering &Lowering = DAG.getTargetLoweringInfo();
  for (const SDNode &Node : DAG.allnodes())
    if (Node.getNumOperands() && !Node.isMachineOpcode())
      Reached.insert(makeFeature(FeatureKind::Decision,
                                 mix({DAGOperations, operationOf(Node),
                                      Lowering.getOperationAction(
                                          Node.getOpcode(), mainType(Node))})));
}

void SelectionProbe::noteMatch(uint64_t Source, unsigned Opcode) {
  Reached.insert(makeFeature(FeatureKind::Pair, mix({Source, Opcode})));
  if (isTargetSpecificOpcode(Opcode))
    Reached.insert(makeFeature(FeatureKind::Opcode, Opcode));
}

void SelectionProbe::notePattern(uint32_t Offset) {
  Reached.insert(makeFeature(FeatureKind::Pattern, Offset));
}

/// Whether \p Wanted is among the nodes close under \p Root.
static bool isKeptBy(const SDNode *Root, const SDNode *Wanted,
                     unsigned Depth = 3) {
  return Root == Wanted ||
         (Depth && any_of(Root->ops().take_front(4), [&](const SDUse &Operand) {
            return isKeptBy(Operand.getNode(), Wanted, Depth - 1);
          }));
}

/// An operand that lives on is left out, since the combine hardly looked at it.
void SelectionProbe::noteReplacement(SDValue Old, SDValue New) {
  if (!IsCombining || !New || Old == New || Old.getValueType() == MVT::Glue ||
      (Old.getValueType() == MVT::Other && !isa<MemSDNode>(Old)))
    return;
  uint64_t Step = mix({Old.getOpcode(), Old.getValueType().isVector(),
                       New->use_empty() ? New.getOpcode() : 0});
  if (New.getNumOperands())
    for (const SDUse &Operand : Old->ops().take_front(3))
      if (Operand.getValueType() != MVT::Other &&
          !isKeptBy(New.getNode(), Operand.getNode()))
        Step = mix({Step, Operand.getNode()->getOpcode()});
  Reached.insert(makeFeature(FeatureKind::Rewrite, Step));
}

void SelectionProbe::noteSources(const MachineFunction &MF) {
  SourceOfRegister.clear();
  SourceOfAccess.clear();
  for (const MachineBasicBlock &Block : MF)
    for (const MachineInstr &MI : Block) {
      if (!MI.isPreISelOpcode())
        continue;
      uint64_t Source = operationOf(MI);
      for (const MachineOperand &Result : MI.defs())
        SourceOfRegister[Result.getReg()] = Source;
      if (MI.mayStore() && !MI.memoperands_empty())
        SourceOfAccess[MI.memoperands().front()] = Source;
    }
}

void SelectionProbe::noteSelected(const MachineFunction &MF) {
  for (const MachineBasicBlock &Block : MF)
    for (const MachineInstr &MI : Block) {
      if (!isTargetSpecificOpcode(MI.getOpcode()) || MI.isPreISelOpcode())
        continue;
      Reached.insert(makeFeature(FeatureKind::Opcode, MI.getOpcode()));
      for (const MachineOperand &Result : MI.all_defs())
        if (uint64_t Source = SourceOfRegister.lookup(Result.getReg()))
          noteMatch(Source, MI.getOpcode());
      for (const MachineMemOperand *Access : MI.memoperands())
        if (uint64_t Source = SourceOfAccess.lookup(Access))
          noteMatch(Source, MI.getOpcode());
    }
  SourceOfRegister.clear();
  SourceOfAccess.clear();
}

void SelectionProbe::notePass(StringRef Pass, const MachineFunction &MF) {
  if (hasProperty(MF, MachineProperty::FailedISel))
    return;
  Rules.notePass(MF);
  if (Pass == "instruction-select" || Pass == "finalize-isel")
    noteSelected(MF);
  else if (hasProperty(MF, MachineProperty::RegBankSelected) &&
           !hasProperty(MF, MachineProperty::Selected))
    noteSources(MF);
}

Coverage SelectionProbe::reached() const {
  Coverage All = Rules.fired();
  addCoverage(All, Coverage(Reached.begin(), Reached.end()));
  return All;
}

// The linker sends LLVM's calls here: see support/compat/Hooks.h.

using MatchHook = void(SelectionDAGISel &, SDNode *, const uint8_t *,
                       unsigned IF_MATCH_TAKES_LISTS(const uint8_t *));
MatchHook realMatchNode asm("__real_" MATCH_NODE);
MatchHook hookMatchNode asm("__wrap_" MATCH_NODE);

static void probeMatch(const MatchAttempt &Attempt, TableInterpreter Match) {
  SelectionProbe *Probe = SelectionProbe::active();
  if (!Probe)
    return Match(Attempt.Table);
  uint64_t Source = mix({DAGMatch, operationOf(*Attempt.Node)});
  // Most nodes turn into the machine node, and the rest are replaced.
  const SDNode *Result = Attempt.Node;
  SelectionDAG::DAGNodeDeletedListener Follow(
      *Attempt.Selector->CurDAG, [&](SDNode *Deleted, SDNode *Replacement) {
        if (Deleted == Result)
          Result = Replacement;
      });
  if (std::optional<uint32_t> Offset = matchAndTell(Attempt, Match))
    Probe->notePattern(*Offset);
  if (Result && Result->isMachineOpcode())
    Probe->noteMatch(Source, Result->getMachineOpcode());
}

void hookMatchNode(
    SelectionDAGISel &Selector, SDNode *Node, const uint8_t *Table,
    unsigned TableSize IF_MATCH_TAKES_LISTS(const uint8_t *Lists)) {
  MatchAttempt Attempt{&Selector, Node, {Table, TableSize}};
  MatchWatch::follow(Attempt, [&] {
    probeMatch(Attempt, [&](ArrayRef<uint8_t> Steps) {
      realMatchNode(Selector, Node, Steps.data(),
                    Steps.size() IF_MATCH_TAKES_LISTS(Lists));
    });
  });
}

} // namespace iselfuzz
