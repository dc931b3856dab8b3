// The control flow and the calls. What each node does is the NodeLifter's to
// say.

#include "oracles/lift/dag/LiftDAG.h"

#include "oracles/interp/RefValue.h"
#include "oracles/lift/Helpers.h"
#include "oracles/lift/Parts.h"
#include "oracles/lift/dag/NodeLifter.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Verifier.h"

namespace iselfuzz {

namespace {

class DAGLifter {
public:
  DAGLifter(const DAGProgram &Program, Function &Lifted,
            const LiftOptions &Options)
      : Program(Program), Lifted(Lifted), Options(Options),
        B(BasicBlock::Create(Lifted.getContext(), "", &Lifted), Options.Fill),
        Own{Program.Selected, Program.VScale} {}

  LiftResult run(const ConventionModel &Entry);

private:
  using Block = DAGFunction::Block;

  void supply(Activation &Model, Value *Whole, unsigned &Part);
  Value *collect(Activation &Model, Type *Ty, unsigned &Part);
  PassedValues call(NodeLifter &Caller);
  PassedValues playCallee(const ConventionModel &Model, FunctionType *Signature,
                          PassedValues Given,
                          function_ref<Value *(ArrayRef<Value *>)> Body);
  void leave(PassedValues Results);
  BasicBlock *startOf(unsigned Number);
  std::vector<const Block *> blocksInOrder() const;
  void liftBlock(const Block &Next);
  void liftDAG(const DAGSnapshot &DAG);
  void completePhis();

  const DAGProgram &Program;
  Function &Lifted;
  const LiftOptions &Options;
  BitBuilder B;
  Activation Own;
  /// The model of the caller, which has come as far as its call.
  std::optional<NodeLifter> Caller;
  unsigned FirstResultPart = 0;
  std::string Unknown;
  DenseMap<unsigned, BasicBlock *> Starts;
  /// The block that is being lifted, and that of each branch's IR block.
  unsigned Current = 0;
  DenseMap<BasicBlock *, unsigned> Origins;
  SmallVector<std::pair<const DAGFunction::Phi *, PHINode *>> Phis;
};

} // namespace

void DAGLifter::supply(Activation &Model, Value *Whole, unsigned &Part) {
  forEachPart(Whole->getType(), [&](Type *, ArrayRef<unsigned> Path) {
    Model.Parts[addressOfPart(Part++)] =
        Path.empty() ? Whole : B.CreateExtractValue(Whole, Path);
  });
}

/// Null for void.
Value *DAGLifter::collect(Activation &Model, Type *Ty, unsigned &Part) {
  Value *Whole = Ty->isVoidTy() ? nullptr : PoisonValue::get(Ty);
  forEachPart(Ty, [&](Type *PartTy, ArrayRef<unsigned> Path) {
    Value *Held = Model.Parts[addressOfPart(Part++)];
    Held = Held && B.sizeOf(Held) == B.sizeOf(PartTy) ? B.bitcast(Held, PartTy)
                                                      : B.unknown(PartTy);
    Whole = Path.empty() ? Held : B.CreateInsertValue(Whole, Held, Path);
  });
  return Whole;
}

/// The model delivers all of its arguments before it fetches its result.
PassedValues
DAGLifter::playCallee(const ConventionModel &Model, FunctionType *Signature,
                      PassedValues Given,
                      function_ref<Value *(ArrayRef<Value *>)> Body) {
  Activation Frame{.Function = Model.Function,
                   .VScale = Program.VScale,
                   .Given = std::move(Given),
                   .IsModel = true};
  unsigned Part = 0;
  bool IsCalled = false;
  auto Call = [&] {
    if (std::exchange(IsCalled, true))
      return;
    SmallVector<Value *> Arguments;
    for (Type *Ty : Signature->params())
      Arguments.push_back(collect(Frame, Ty, Part));
    supply(Frame, Body(Arguments), Part);
  };
  Frame.BeforeFetch = Call;
  NodeLifter Callee(Model.DAG, Frame, B, Options, Unknown);
  const DAGNode *Reached = nullptr;
  while ((Reached = Callee.advance()) && Reached->Call)
    Callee.receive(call(Callee));
  Call();
  return Reached ? Callee.passed() : PassedValues();
}

PassedValues DAGLifter::call(NodeLifter &From) {
  const DAGCall &Made = *From.Node->Call;
  Module &M = B.module();
  if (const ConventionModel *Model = Program.Models.calleeOf(Made);
      Model && Made.Instruction) {
    const CallBase &Site = Program.Models.siteOf(Made);
    Value *Target = Made.Callee.empty()
                        ? B.CreateIntToPtr(From.callee(),
                                           Site.getCalledOperand()->getType())
                        : M.getNamedValue(Made.Callee);
    if (Target)
      return playCallee(*Model, Site.getFunctionType(), From.passed(),
                        [&](ArrayRef<Value *> In) {
                          CallInst *Call =
                              B.CreateCall(Site.getFunctionType(), Target, In);
                          Call->setCallingConv(Site.getCallingConv());
                          Call->setAttributes(passingAttributes(
                              Site.getAttributes(), *Site.getFunctionType()));
                          return Call;
                        });
  } else if (std::optional<Helper> Found =
                 Model ? findHelper(Made.Callee, M) : std::nullopt) {
    return playCallee(
        *Model, FunctionType::get(Found->Result, Found->Parameters, false),
        From.passed(),
        [&](ArrayRef<Value *> In) { return Found->Body(B, In); });
  }
  From.stop("a call of " + (Made.Callee.empty() ? "an address" : Made.Callee));
  return {};
}

/// Each return has its own copy of the rest of the caller.
void DAGLifter::leave(PassedValues Results) {
  NodeLifter Rest = *Caller;
  Rest.receive(std::move(Results));
  while (const DAGNode *Reached = Rest.advance())
    if (Reached->Call)
      Rest.receive(call(Rest));
  unsigned Part = FirstResultPart;
  B.CreateRet(collect(Rest.Frame, Lifted.getReturnType(), Part));
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "", &Lifted));
}

BasicBlock *DAGLifter::startOf(unsigned Number) {
  Origins[B.GetInsertBlock()] = Current;
  BasicBlock *&Start = Starts[Number];
  if (!Start)
    Start = BasicBlock::Create(B.getContext(), "", &Lifted);
  return Start;
}

/// In reverse post-order, so that a register is written before it is read.
std::vector<const DAGFunction::Block *> DAGLifter::blocksInOrder() const {
  DenseMap<unsigned, const Block *> Unvisited;
  for (const Block &Each : Program.Selected.Blocks)
    Unvisited[Each.Number] = &Each;
  std::vector<const Block *> Order;
  auto Visit = [&](auto &Self, unsigned Number) -> void {
    const Block *Next = std::exchange(Unvisited[Number], nullptr);
    if (!Next)
      return;
    for (unsigned Successor : Next->Successors)
      Self(Self, Successor);
    Order.push_back(Next);
  };
  Visit(Visit, Program.Selected.Blocks.front().Number);
  std::ranges::reverse(Order);
  return Order;
}

void DAGLifter::liftDAG(const DAGSnapshot &DAG) {
  NodeLifter Nodes(DAG, Own, B, Options, Unknown);
  Nodes.OnBuilt = Program.OnBuilt;
  Nodes.IsAhead = !is_contained(Program.DAGs.take_front(Program.Settled), &DAG);
  while (const DAGNode *Reached = Nodes.advance()) {
    if (Reached->Call && !Reached->Call->IsTail)
      Nodes.receive(call(Nodes));
    else
      leave(Reached->Call ? call(Nodes) : Nodes.passed());
  }
}

void DAGLifter::liftBlock(const Block &Next) {
  B.ClearInsertionPoint();
  B.SetInsertPoint(startOf(Next.Number));
  Current = Next.Number;
  for (const DAGFunction::Phi &Phi : Next.Phis)
    for (auto [From, Reg] : Phi.Incoming)
      if (Value *Incoming = Own.Virtuals.lookup(Reg)) {
        Phis.emplace_back(
            &Phi, B.CreatePHI(Incoming->getType(), Phi.Incoming.size()));
        Own.Virtuals[Phi.Result] = Phis.back().second;
        break;
      }
  for (const DAGSnapshot *DAG : Program.DAGs)
    if (DAG->Block == Next.Number)
      liftDAG(*DAG);
  const Block *After = &Next + 1;
  if (&Next != &Program.Selected.Blocks.back() &&
      is_contained(Next.Successors, After->Number) &&
      !(B.GetInsertBlock()->hasNPredecessors(0) &&
        B.GetInsertBlock() != Starts[Next.Number]))
    B.CreateBr(startOf(After->Number));
  else
    B.CreateUnreachable();
}

void DAGLifter::completePhis() {
  for (auto [Source, Phi] : Phis)
    for (BasicBlock *From : predecessors(Phi->getParent())) {
      // A jump table may come here twice, and must bring the same value.
      if (int Earlier = Phi->getBasicBlockIndex(From); Earlier >= 0) {
        Phi->addIncoming(Phi->getIncomingValue(Earlier), From);
        continue;
      }
      B.SetInsertPoint(From->getTerminator());
      auto Reg = Source->Incoming.find(Origins.lookup(From));
      Value *Incoming = Reg == Source->Incoming.end()
                            ? nullptr
                            : Own.Virtuals.lookup(Reg->second);
      Phi->addIncoming(Incoming ? B.resize(Incoming, Phi->getType())
                                : B.unknown(Phi->getType()),
                       From);
    }
}

LiftResult DAGLifter::run(const ConventionModel &Entry) {
  Activation Outside{
      .Function = Entry.Function, .VScale = Program.VScale, .IsModel = true};
  for (Argument &Parameter : Lifted.args())
    supply(Outside, &Parameter, FirstResultPart);
  Caller.emplace(Entry.DAG, Outside, B, Options, Unknown);
  const DAGNode *Reached = nullptr;
  while ((Reached = Caller->advance()) && Reached->Call &&
         !Reached->Call->Instruction)
    Caller->receive(call(*Caller));
  if (!Reached || !Reached->Call)
    return {nullptr, "an unusual signature"};
  Own.Given = Caller->passed();
  for (auto [Physical, Virtual] : Program.Selected.LiveIns)
    Own.Virtuals[Virtual] = Own.Given.Registers[Physical];
  auto StartOf = [&](unsigned Number) { return startOf(Number); };
  Own.StartOf = StartOf;
  B.CreateBr(startOf(Program.Selected.Blocks.front().Number));
  for (const Block *Next : blocksInOrder())
    liftBlock(*Next);
  completePhis();
  std::string Complaint;
  raw_string_ostream OS(Complaint);
  if (verifyFunction(Lifted, &OS))
    return {nullptr,
            "what IR forbids: " + StringRef(Complaint).split('\n').first.str()};
  return {&Lifted, Unknown, B.usedFiller()};
}

LiftResult liftDAGs(const DAGProgram &Program, Module &Into,
                    const LiftOptions &Options) {
  if (any_of(Program.DAGs,
             [](const DAGSnapshot *DAG) { return DAG->Nodes.empty(); }))
    return {nullptr, "a DAG with a cycle"};
  const ConventionModel *Entry = Program.Models.caller();
  if (!Entry)
    return {nullptr, "an unusual signature"};
  const Function &Source = Program.Source;
  auto Fixed = [&](Type *Ty) { return atVScale(Ty, Program.VScale); };
  auto *Signature = FunctionType::get(
      Fixed(Source.getReturnType()),
      map_to_vector(Source.getFunctionType()->params(), Fixed), false);
  if (any_of(Signature->subtypes(),
             [](Type *Ty) { return Ty->isScalableTy(); }) ||
      any_of(Source.getFunctionType()->subtypes(), isVectorTuple))
    return {nullptr, "an unusual signature"};
  Function *Lifted =
      Function::Create(Signature, Function::ExternalLinkage, "", Into);
  Lifted->setCallingConv(Source.getCallingConv());
  Lifted->setAttributes(passingAttributes(Source.getAttributes(), *Signature));
  // Such as the denormal mode. The other attributes describe the IR's own body.
  for (Attribute Setting : Source.getAttributes().getFnAttrs())
    if (Setting.isStringAttribute())
      Lifted->addFnAttr(Setting);
  LiftResult Result = DAGLifter(Program, *Lifted, Options).run(*Entry);
  if (!Result.Lifted)
    Lifted->eraseFromParent();
  return Result;
}

} // namespace iselfuzz
