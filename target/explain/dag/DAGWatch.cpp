#include "target/explain/dag/DAGWatch.h"

#include "llvm/CodeGen/FunctionLoweringInfo.h"
#include "llvm/CodeGen/SelectionDAGISel.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SaveAndRestore.h"

#include <unistd.h>

namespace iselfuzz {

static thread_local DAGPhase CurrentPhase = DAGPhase::Build;

DAGPhase currentDAGPhase() { return CurrentPhase; }

static bool isCombining() {
  using enum DAGPhase;
  return is_contained(
      {Combine, CombineAfterTypes, CombineAfterVectors, CombineAfterLegalize},
      CurrentPhase);
}

class DAGWatch::Listener : SelectionDAG::DAGUpdateListener {
public:
  explicit Listener(DAGWatch &Watch)
      : DAGUpdateListener(*Watch.DAG), Watch(Watch) {}

private:
  void NodeInserted(SDNode *Node) override {
    Watch.Serials[Node] = Watch.Births.size();
    Watch.Births.push_back(Watch.Explains ? currentStack() : RawStack());
  }

  void NodeDeleted(SDNode *Node, SDNode *Twin) override {
    for (unsigned Index : seq(Twin ? Node->getNumValues() : 0))
      Watch.Successors.try_emplace(
          Watch.resultOf(SDValue(Node, Index)).key(),
          Successor{.Parts = {Watch.resultOf(SDValue(Twin, Index))}});
  }

  DAGWatch &Watch;
};

/// Takes one snapshot.
class DAGWatch::Photographer {
public:
  explicit Photographer(DAGWatch &Watch) : Watch(Watch) {}

  DAGSnapshot take() {
    Taken.Block = Watch.Selector->FuncInfo->MBB->getNumber();
    // These come first, so that they are computed before control leaves.
    for (const auto &[Place, Value] : Watch.Built)
      if (Watch.isAlive(Value))
        Taken.Built[Place] = add(Value);
    // The type legalizer hides the root.
    SDValue Shown = Watch.DAG->getRoot();
    Taken.Root = add(Shown ? Watch.resultOf(Shown) : Watch.Root).Node;
    if (IsBroken)
      Taken.Nodes.clear();
    return std::move(Taken);
  }

private:
  NodeUse add(const Result &Value) {
    auto Later = Watch.Successors.find(Value.key());
    // A successor may be made of the very node that it stands for.
    if (Later == Watch.Successors.end() || !Open.insert(Value.key()).second)
      return {addNode(Value), Value.Value.getResNo()};
    if (!StandIns.contains(Value.key())) {
      NodeUse Made = addSuccessor(Later->second, Value.Serial);
      StandIns[Value.key()] = Made;
    }
    Open.erase(Value.key());
    return StandIns[Value.key()];
  }

  NodeUse addSuccessor(const Successor &Later, unsigned Serial) {
    if (Later.Opcode == ISD::MERGE_VALUES)
      return add(Later.Parts[0]);
    DAGNode Joined{.Opcode = Later.Opcode,
                   .Name = "parts",
                   .Serial = Serial,
                   .Types = {Later.Ty},
                   .IsStandIn = true};
    for (const Result &Part : Later.Parts)
      Joined.Operands.push_back(add(Part));
    return {append(std::move(Joined)), 0};
  }

  unsigned addNode(const Result &Value) {
    constexpr unsigned UnderWay = ~0U;
    auto [Known, IsNew] = Indices.try_emplace(Value.Serial, UnderWay);
    IsBroken |= IsNew ? !Watch.isAlive(Value) : Known->second == UnderWay;
    if (IsBroken || !IsNew)
      return Known->second;
    const SDNode &Node = *Value.Value.getNode();
    SmallVector<NodeUse, 3> Operands;
    for (SDValue Operand : Node.op_values())
      Operands.push_back(add(Watch.resultOf(Operand)));
    return Indices[Value.Serial] = appendCopy(Node, Value.Serial, Operands);
  }

  // Apart from the recursion, whose frames should be small.
  [[gnu::noinline]] unsigned appendCopy(const SDNode &Node, unsigned Serial,
                                        ArrayRef<NodeUse> Operands) {
    DAGNode Copy = Watch.Copier->copy(Node);
    Copy.Serial = Serial;
    append_range(Copy.Operands, Operands);
    Copy.IsReturn = is_contained(Watch.ReturnOpcodes, Node.getOpcode());
    if (auto Call = Watch.Calls.find(Serial); Call != Watch.Calls.end())
      Copy.Call = Call->second;
    return append(std::move(Copy));
  }

  unsigned append(DAGNode Node) {
    Taken.Nodes.push_back(std::move(Node));
    return Taken.Nodes.size() - 1;
  }

  DAGWatch &Watch;
  DAGSnapshot Taken;
  DenseMap<unsigned, unsigned> Indices;
  DenseMap<std::pair<unsigned, unsigned>, NodeUse> StandIns;
  DenseSet<std::pair<unsigned, unsigned>> Open;
  bool IsBroken = false;
};

/// A deleted node's memory stays readable until the DAG is cleared.
bool DAGWatch::isAlive(const Result &Old) const {
  return Old.Value && Serials.lookup(Old.Value.getNode()) == Old.Serial &&
         Old.Value.getOpcode() != ISD::DELETED_NODE;
}

DAGSnapshot DAGWatch::snapshot() { return Photographer(*this).take(); }

Listing DAGWatch::list() {
  DAGSnapshot Taken = snapshot();
  Listing All;
  for (const DAGNode &Node : Taken.Nodes) {
    if (Node.IsStandIn)
      continue;
    ListedOperation &Entry = All.emplace_back();
    Entry.Identity = hash_combine(Node.Serial, Node.Opcode);
    Entry.Step = stepOf(Node);
    Entry.IsGlue =
        Node.Operands.empty() ||
        is_contained({ISD::TokenFactor, ISD::MERGE_VALUES, ISD::CopyToReg,
                      ISD::CopyFromReg, ISD::CALLSEQ_START, ISD::CALLSEQ_END},
                     Node.Opcode);
    Entry.Text = nodeLine(Taken, Node);
    Entry.Made = Births[Node.Serial];
  }
  return All;
}

void DAGWatch::show(DAGMoment::Kind When) {
  Next.When = When;
  Next.Phase = CurrentPhase;
  if (View)
    View(Next);
  ++Next.Number;
}

bool DAGWatch::takesSteps() const {
  return !IsInStep && CurrentPhase != DAGPhase::Build &&
         CurrentPhase != DAGPhase::Select;
}

void DAGWatch::step(function_ref<void()> Take) {
  if (!takesSteps())
    return Take();
  show(DAGMoment::BeforeStep);
  if (Explains)
    Taking = currentStack();
  {
    SaveAndRestore Inside(IsInStep, true);
    Take();
  }
  show(DAGMoment::AfterStep);
}

void DAGWatch::followFunction(SelectionDAGISel &Selector, MachineFunction &MF,
                              function_ref<void()> Select) {
  CurrentPhase = DAGPhase::Build;
  DAGWatch *Watch = active();
  if (!Watch || (!Watch->Name.empty() && MF.getName() != Watch->Name))
    return Select();
  if (!Watch->OnlyBuilds)
    raw_string_ostream(Watch->IR) << *MF.getFunction().getParent();
  Watch->Places.clear();
  for (const Instruction &I : instructions(MF.getFunction()))
    Watch->Places.try_emplace(&I, Watch->Places.size());
  SaveAndRestore Following(Watch->Selector, &Selector);
  Watch->DAG = Selector.CurDAG;
  Watch->Copier.emplace(*Selector.CurDAG, Watch->Into);
  Listener Events(*Watch);
  Select();
  Watch->Functions.push_back(Watch->Copier->copy(MF));
}

void DAGWatch::followPhase(DAGPhase Phase, function_ref<void()> Run) {
  DAGWatch *Watch = following();
  if (Watch && Phase == DAGPhase::Combine) {
    Watch->show(DAGMoment::EndOfPhase);
    Watch->Built.clear();
    if (Watch->OnlyBuilds)
      Watch->DAG->setRoot(Watch->DAG->getEntryNode());
  }
  CurrentPhase = Phase;
  if (Watch)
    Watch->Root = Watch->resultOf(Watch->DAG->getRoot());
  Run();
  if (Watch) {
    Watch->Successors.clear();
    Watch->show(DAGMoment::EndOfPhase);
  }
  if (Phase != DAGPhase::CombineAfterLegalize)
    return;
  CurrentPhase = DAGPhase::Select;
  if (Watch)
    Watch->prepareSelection();
}

void DAGWatch::followInstruction(const Instruction &I,
                                 function_ref<void()> Build,
                                 function_ref<SDValue(const Value *)> NodeOf) {
  size_t First = Births.size();
  Build();
  if (isa<ReturnInst>(I) && DAG->getRoot()->isTargetOpcode())
    ReturnOpcodes.push_back(DAG->getRoot().getOpcode());
  if (const auto *Site = dyn_cast<CallBase>(&I);
      Site && !Site->getIntrinsicID())
    noteCall(*Site, First);
  if (!NotesValues)
    return;
  unsigned Place = Places.lookup(&I);
  Building[Place] = ArrayRef(Births).drop_front(First);
  const auto *Call = dyn_cast<CallInst>(&I);
  // The builder would make up a node for what has none.
  if (I.getType()->isSingleValueType() && !isa<AllocaInst>(I) &&
      !(Call && Call->isTailCall() && !Call->getIntrinsicID())) {
    Result Made = Built[{BuiltValue::Result, Place}] = resultOf(NodeOf(&I));
    // The others may only bring operands in, and the result out.
    if (Made.Serial >= First)
      Building[Place] = {Births[Made.Serial]};
  }
  const Function &F = *I.getFunction();
  auto Note = [&](const Value *V, BuiltValue Name) {
    if (V->getType()->isSingleValueType() && !isa<AllocaInst>(V) &&
        !Built.contains(Name))
      Built[Name] = resultOf(NodeOf(V));
  };
  bool IsEntry = I.getParent()->isEntryBlock();
  for (const Argument &Given : F.args())
    if (IsEntry ? !Given.use_empty() : is_contained(I.operand_values(), &Given))
      Note(&Given, {BuiltValue::Argument, Given.getArgNo(), !IsEntry});
  for (const Value *Operand : I.operand_values())
    if (const auto *Source = dyn_cast<Instruction>(Operand);
        Source &&
        (Source->getParent() != I.getParent() || isa<PHINode>(Source)))
      Note(Source, {BuiltValue::Result, Places.lookup(Source), true});
}

/// The builder's own calls of LowerCallTo are out of the linker's reach, so the
/// call is looked for among the nodes from the serial \p First on.
void DAGWatch::noteCall(const CallBase &Site, unsigned First) {
  auto IsCall = [&](SDNode *Node) {
    unsigned Serial = Serials.lookup(Node);
    return Node->isTargetOpcode() && Serial >= First && !Calls.contains(Serial);
  };
  SDNode *Call = nullptr;
  for (SDNode &Node : reverse(DAG->allnodes())) {
    if (Call || Serials.lookup(&Node) < First)
      break;
    if (Node.getOpcode() == ISD::CALLSEQ_END &&
        IsCall(Node.getOperand(0).getNode()))
      Call = Node.getOperand(0).getNode();
  }
  bool IsTail = !Call;
  if (IsTail)
    Call = DAG->getRoot().getNode();
  // A target may also make a call without a sequence around it.
  bool MayBeTail =
      Site.isTailCall() && isa_and_present<ReturnInst>(Site.getNextNode());
  if (!IsCall(Call) || Site.isInlineAsm() || (IsTail && !MayBeTail))
    return;
  const auto *Callee = dyn_cast<GlobalValue>(Site.getCalledOperand());
  Calls[Serials.lookup(Call)] = {.Callee =
                                     Callee ? Callee->getName().str() : "",
                                 .Instruction = Places.lookup(&Site),
                                 .IsTail = IsTail};
}

void DAGWatch::noteHelperCall(const TargetLowering::CallLoweringInfo &Call,
                              StringRef Helper, SDValue Chain) {
  SDNode *Node = DAG->getRoot().getNode();
  if (!Call.IsTailCall) {
    for (Node = Chain.getNode(); Node && Node->getOpcode() != ISD::CALLSEQ_END;)
      Node = Node->getNumOperands() ? Node->getOperand(0).getNode() : nullptr;
    Node = Node ? Node->getOperand(0).getNode() : nullptr;
  }
  if (Node)
    Calls[Serials.lookup(Node)] = {.Callee = Helper.str(),
                                   .IsTail = Call.IsTailCall,
                                   .KeepsToC = Call.CallConv == CallingConv::C};
}

bool DAGWatch::isUndone(SDValue From) {
  constexpr unsigned MostRetries = 100;
  unsigned Serial = resultOf(From).Serial;
  if (Experiment.Undone == Next.Number - 1) {
    Spared = isCombining() ? Serial : 0;
    return true;
  }
  // The combiner comes back to the node, and some of its loops do until it
  // goes.
  if (!Spared || Serial != Spared || !isCombining())
    return false;
  if (++TimesSpared > MostRetries)
    _exit(1);
  return true;
}

void DAGWatch::followReplacement(ArrayRef<SDValue> From, ArrayRef<SDValue> To,
                                 function_ref<void()> Replace) {
  bool IsStep = takesSteps();
  step([&] {
    if (IsStep && isUndone(From[0]))
      return;
    // What holds a value by its number must be able to follow it.
    if (CurrentPhase == DAGPhase::LegalizeTypes ||
        CurrentPhase == DAGPhase::Select)
      for (auto [Old, New] : zip(From, To))
        if (New && Old != New)
          Successors[resultOf(Old).key()] = {.Parts = {resultOf(New)}};
    Replace();
  });
}

void DAGWatch::followUpdate(SDNode &Node, ArrayRef<SDValue> Operands,
                            function_ref<void()> Update) {
  if (equal(Node.op_values(), Operands))
    return Update();
  // The vector legalizer replaces nothing, but hands users their new operands.
  if (CurrentPhase == DAGPhase::LegalizeVectors && takesSteps()) {
    for (auto [Old, New] : zip(Node.op_values(), Operands))
      if (Old != New && !Successors.contains(resultOf(Old).key()))
        noteParts(Old, ISD::MERGE_VALUES, New);
    return Update();
  }
  step(Update);
}

void DAGWatch::noteParts(SDValue Old, unsigned Opcode,
                         ArrayRef<SDValue> Parts) {
  Successor Later{Opcode, Copier->copy(Old.getValueType())};
  for (SDValue Part : Parts)
    Later.Parts.push_back(resultOf(Part));
  step([&] { Successors[resultOf(Old).key()] = std::move(Later); });
}

/// A freeze is selected as a copy, and no pattern looks through it.
static void isolate(SDNode &Node, SelectionDAG &DAG, bool HidesConstants) {
  SmallVector<SDValue> Operands(Node.op_values());
  for (SDValue &Operand : Operands) {
    EVT Ty = Operand.getValueType();
    if ((Operand.getNumOperands() ||
         (HidesConstants && Operand.getOpcode() == ISD::Constant)) &&
        DAG.getTargetLoweringInfo().isTypeLegal(Ty))
      // Asked for one, getNode would drop a freeze that it sees no need for.
      Operand =
          SDValue(DAG.MorphNodeTo(
                      DAG.getNode(ISD::ARITH_FENCE, SDLoc(&Node), Ty, Operand)
                          .getNode(),
                      ISD::FREEZE, DAG.getVTList(Ty), Operand),
                  0);
  }
  DAG.UpdateNodeOperands(&Node, Operands);
}

void DAGWatch::prepareSelection() {
  FirstSelected = Births.size();
  SDNode *Chosen = nullptr;
  for (SDNode &Node : DAG->allnodes()) {
    if (Experiment.Isolated == Serials.lookup(&Node))
      Chosen = &Node;
    if (Explains)
      Unselected.push_back(resultOf(SDValue(&Node, 0)));
  }
  if (Chosen)
    isolate(*Chosen, *DAG, Experiment.HidesConstants);
}

void DAGWatch::noteCleared() {
  if (std::exchange(CurrentPhase, DAGPhase::Build) == DAGPhase::Select &&
      following())
    following()->noteSelected();
}

void DAGWatch::noteSelected() {
  for (const Result &Old : std::exchange(Unselected, {})) {
    Result New = Old;
    for (size_t Hops = Successors.size();
         Hops && Successors.contains(New.key()); --Hops)
      New = Successors[New.key()].Parts[0];
    // A pattern's last instruction may only change the register's class.
    while (isAlive(New) && New.Value->isMachineOpcode() &&
           !isTargetSpecificOpcode(New.Value->getMachineOpcode())) {
      auto Inner = find_if(New.Value->op_values(), [&](SDValue Operand) {
        return Operand->isMachineOpcode() && Operand.getNumOperands() &&
               resultOf(Operand).Serial >= FirstSelected;
      });
      if (Inner == New.Value->op_values().end())
        break;
      New = resultOf(*Inner);
    }
    if (isAlive(New))
      Selections.push_back(
          {Old.Serial,
           New.Value->isMachineOpcode() ? New.Value->getOperationName(DAG) : "",
           New.Serial == Old.Serial ? RawStack() : Births[New.Serial]});
  }
  Successors.clear();
  ++Next.DAG;
}

} // namespace iselfuzz
