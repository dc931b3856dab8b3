// The linker sends LLVM's calls here: see support/compat/Hooks.h.

#include "support/compat/Hooks.h"
#include "target/coverage/SelectionProbe.h"
#include "target/explain/dag/DAGWatch.h"

namespace iselfuzz {

/// Declares realName and hookName, and starts the definition of the second.
#define HOOK(Result, Name, Symbol, ...)                                        \
  Result real##Name(__VA_ARGS__) asm("__real_" Symbol);                        \
  Result hook##Name(__VA_ARGS__) asm("__wrap_" Symbol);                        \
  Result hook##Name(__VA_ARGS__)

HOOK(void, Combine, COMBINE_DAG, SelectionDAG &DAG, CombineLevel Level,
     void *Aliases, CodeGenOptLevel Effort) {
  using enum DAGPhase;
  SelectionProbe *Probe = SelectionProbe::active();
  if (Probe)
    Probe->IsCombining = true;
  DAGWatch::followPhase(std::array{Combine, CombineAfterTypes,
                                   CombineAfterVectors,
                                   CombineAfterLegalize}[Level],
                        [&] { realCombine(DAG, Level, Aliases, Effort); });
  if (Probe)
    Probe->IsCombining = false;
}

HOOK(bool, LegalizeTypes, LEGALIZE_TYPES, SelectionDAG &DAG) {
  if (SelectionProbe *Probe = SelectionProbe::active())
    Probe->noteTypeActions(DAG);
  bool Changed = false;
  DAGWatch::followPhase(DAGPhase::LegalizeTypes,
                        [&] { Changed = realLegalizeTypes(DAG); });
  return Changed;
}

HOOK(bool, LegalizeVectors, LEGALIZE_VECTORS, SelectionDAG &DAG) {
  // It is the first of the two phases that legalize operations.
  if (SelectionProbe *Probe = SelectionProbe::active())
    Probe->noteOperationActions(DAG);
  bool Changed = false;
  DAGWatch::followPhase(DAGPhase::LegalizeVectors,
                        [&] { Changed = realLegalizeVectors(DAG); });
  return Changed;
}

HOOK(void, Legalize, LEGALIZE_DAG, SelectionDAG &DAG) {
  DAGWatch::followPhase(DAGPhase::Legalize, [&] { realLegalize(DAG); });
}

HOOK(void, Clear, CLEAR_DAG, SelectionDAG &DAG) {
  DAGWatch::noteCleared();
  realClear(DAG);
}

// LLVM does not install the header of its builder.
SDValue nodeOfValue(void *Builder, const Value *V) asm(
    "_ZN4llvm19SelectionDAGBuilder8getValueEPKNS_5ValueE");

HOOK(void, Build, BUILD_NODES, void *Builder, const Instruction &I) {
  if (DAGWatch *Watch = DAGWatch::following())
    Watch->followInstruction(
        I, [&] { realBuild(Builder, I); },
        [&](const Value *V) { return nodeOfValue(Builder, V); });
  else
    realBuild(Builder, I);
}

using ResultAndChain = std::pair<SDValue, SDValue>;

HOOK(ResultAndChain, LowerCall, LOWER_CALL, const TargetLowering &Rules,
     TargetLowering::CallLoweringInfo &Call) {
  const auto *Helper =
      dyn_cast_or_null<ExternalSymbolSDNode>(Call.Callee.getNode());
  ResultAndChain Lowered = realLowerCall(Rules, Call);
  if (DAGWatch *Watch = DAGWatch::following(); Watch && Helper)
    Watch->noteHelperCall(Call, Helper->getSymbol(), Lowered.second);
  return Lowered;
}

static void replace(ArrayRef<SDValue> From, ArrayRef<SDValue> To,
                    function_ref<void()> Replace) {
  if (SelectionProbe *Probe = SelectionProbe::active(); Probe && !From.empty())
    Probe->noteReplacement(From.front(), To.front());
  if (DAGWatch *Watch = DAGWatch::following())
    Watch->followReplacement(From, To, Replace);
  else
    Replace();
}

static SmallVector<SDValue, 4> resultsOf(SDNode *Node) {
  SmallVector<SDValue, 4> Results;
  for (unsigned Index : seq(Node->getNumValues()))
    Results.emplace_back(Node, Index);
  return Results;
}

HOOK(void, ReplaceOnly, REPLACE_VALUE, SelectionDAG &DAG, SDValue From,
     SDValue To) {
  replace(From, To, [&] { realReplaceOnly(DAG, From, To); });
}

HOOK(void, ReplaceResult, REPLACE_RESULT, SelectionDAG &DAG, SDValue From,
     SDValue To) {
  replace(From, To, [&] { realReplaceResult(DAG, From, To); });
}

HOOK(void, ReplaceNode, REPLACE_NODE, SelectionDAG &DAG, SDNode *From,
     SDNode *To) {
  replace(resultsOf(From), resultsOf(To),
          [&] { realReplaceNode(DAG, From, To); });
}

HOOK(void, ReplaceByValues, REPLACE_NODE_BY_VALUES, SelectionDAG &DAG,
     SDNode *From, const SDValue *To) {
  replace(resultsOf(From), {To, From->getNumValues()},
          [&] { realReplaceByValues(DAG, From, To); });
}

HOOK(void, ReplaceResults, REPLACE_RESULTS, SelectionDAG &DAG,
     const SDValue *From, const SDValue *To, unsigned Count) {
  replace({From, Count}, {To, Count},
          [&] { realReplaceResults(DAG, From, To, Count); });
}

static SDNode *update(SDNode *Node, ArrayRef<SDValue> Operands,
                      function_ref<SDNode *()> Update) {
  DAGWatch *Watch = DAGWatch::following();
  if (!Watch)
    return Update();
  SDNode *Updated = nullptr;
  Watch->followUpdate(*Node, Operands, [&] { Updated = Update(); });
  return Updated;
}

HOOK(SDNode *, UpdateOne, UPDATE_1_OPERAND, SelectionDAG &DAG, SDNode *Node,
     SDValue Only) {
  return update(Node, Only, [&] { return realUpdateOne(DAG, Node, Only); });
}

HOOK(SDNode *, UpdateTwo, UPDATE_2_OPERANDS, SelectionDAG &DAG, SDNode *Node,
     SDValue First, SDValue Second) {
  return update(Node, {First, Second},
                [&] { return realUpdateTwo(DAG, Node, First, Second); });
}

HOOK(SDNode *, Update, UPDATE_OPERANDS, SelectionDAG &DAG, SDNode *Node,
     ArrayRef<SDValue> Operands) {
  return update(Node, Operands,
                [&] { return realUpdate(DAG, Node, Operands); });
}

static void noteParts(SDValue Old, unsigned Opcode, ArrayRef<SDValue> Parts) {
  if (DAGWatch *Watch = DAGWatch::following())
    Watch->noteParts(Old, Opcode, Parts);
}

// Each of these comes before the real one, which may replace the parts.

#define ONE_PART(Name, Symbol, Opcode)                                         \
  HOOK(void, Name, Symbol, void *Legalizer, SDValue Old, SDValue New) {        \
    noteParts(Old, Opcode, New);                                               \
    real##Name(Legalizer, Old, New);                                           \
  }

#define TWO_PARTS(Name, Symbol, Opcode)                                        \
  HOOK(void, Name, Symbol, void *Legalizer, SDValue Old, SDValue Low,          \
       SDValue High) {                                                         \
    noteParts(Old, Opcode, {Low, High});                                       \
    real##Name(Legalizer, Old, Low, High);                                     \
  }

ONE_PART(Promote, SET_PROMOTED, ISD::TRUNCATE)
ONE_PART(Soften, SET_SOFTENED, ISD::BITCAST)
ONE_PART(SoftenHalf, SET_SOFT_HALF, ISD::BITCAST)
ONE_PART(PromoteFloat, SET_PROMOTED_FLOAT, ISD::FP_ROUND)
ONE_PART(Scalarize, SET_SCALARIZED, ISD::SCALAR_TO_VECTOR)
ONE_PART(Widen, SET_WIDENED, ISD::EXTRACT_SUBVECTOR)
TWO_PARTS(Expand, SET_EXPANDED, ISD::BUILD_PAIR)
TWO_PARTS(Split, SET_SPLIT, ISD::CONCAT_VECTORS)

} // namespace iselfuzz
