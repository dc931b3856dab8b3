#include "oracles/lift/dag/NodeLifter.h"

#include "oracles/interp/RefValue.h"
#include "support/compat/Opcodes.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/TargetParser/Triple.h"

namespace iselfuzz {

static bool isValue(Type *Ty) { return !Ty->isLabelTy() && !Ty->isTokenTy(); }

NodeLifter::NodeLifter(const DAGSnapshot &DAG, Activation &Frame, BitBuilder &B,
                       const LiftOptions &Options, std::string &Unknown)
    : OperationLifter(B, Options), DAG(DAG), Frame(Frame), Unknown(Unknown),
      IsNeeded(DAG.Nodes.size()), Values(DAG.Nodes.size()),
      Outgoing(DAG.Nodes.size()) {
  findNeeded();
}

/// A callee is known by its name, and the way to its address often is not.
void NodeLifter::findNeeded() {
  IsNeeded[DAG.Root] = true;
  for (auto [Place, Use] : DAG.Built)
    IsNeeded[Use.Node] = true;
  for (unsigned Index : reverse(seq<unsigned>(DAG.Nodes.size()))) {
    const DAGNode &User = DAG.Nodes[Index];
    for (NodeUse Use : User.Operands)
      if (IsNeeded[Index] && (!User.Call || User.Call->Callee.empty() ||
                              !isValue(DAG.typeOf(Use))))
        IsNeeded[Use.Node] = true;
  }
}

Type *NodeLifter::atScale(Type *Ty) {
  // Some targets pass a carry as glue.
  return isValue(Ty) ? atVScale(Ty, std::max(Frame.VScale, 1U)) : B.getInt1Ty();
}

Type *NodeLifter::realType(unsigned Index) {
  if (Index >= count())
    failOn("with too few operands");
  return Slots.empty() ? B.getInt32Ty() : atScale(DAG.typeOf(slot(Index)));
}

Value *NodeLifter::valueOf(NodeUse Use) {
  const DAGNode &Source = DAG.Nodes[Use.Node];
  Type *Ty = atScale(Source.Types[Use.Result]);
  Values[Use.Node].resize(Source.Types.size());
  Value *&Known = Values[Use.Node][Use.Result];
  bool IsUndefined =
      Source.Opcode == ISD::UNDEF || Source.Opcode == ISD::POISON;
  // Each use may see other bits, though few machines make it so.
  if (IsUndefined && (!Known || Options.HonoursFlags))
    Known = B.filler(Ty);
  if (!Known && Source.Operands.empty())
    Known = leaf(Source);
  return Known ? Known : B.unknown(Ty);
}

Value *NodeLifter::bits(unsigned Index) {
  return Index < count() ? valueOf(slot(Index)) : B.unknown(realType(Index));
}

int64_t NodeLifter::immediate(unsigned Index) {
  if (Index < count() && source(Index).Named)
    return source(Index).Named->getScalarSizeInBits();
  return OperationLifter::immediate(Index);
}

void NodeLifter::set(unsigned Index, Value *V) {
  Type *Ty = realType(Index);
  if (B.sizeOf(V) != B.sizeOf(Ty))
    failOn("of mismatched types");
  else
    Values[slot(Index).Node][slot(Index).Result] = B.bitcast(V, Ty);
}

void NodeLifter::branchIf(Value *Condition, unsigned Target) {
  if (source(Target).Opcode != ISD::BasicBlock || !Obstacle.empty()) {
    failOn("to what is no block");
    return;
  }
  BasicBlock *Rest =
      BasicBlock::Create(B.getContext(), "", B.GetInsertBlock()->getParent());
  B.CreateCondBr(Condition, Frame.StartOf(source(Target).Number), Rest);
  B.SetInsertPoint(Rest);
}

TargetLowering::BooleanContent NodeLifter::booleansOf(Type *Ty,
                                                      bool OfReals) const {
  return Frame.Function.Booleans[Ty->isVectorTy() ? 2 : OfReals];
}

Value *NodeLifter::pickLanes(unsigned Like, Value *First, Value *Second,
                             function_ref<int(unsigned)> Choose) {
  First = B.asVector(First);
  Second = Second ? B.asVector(Second) : First;
  if (First->getType() != Second->getType()) {
    failOn("of mismatched types");
    Second = First;
  }
  int Count = lanes(Like), Limit = 2 * B.laneCount(First->getType());
  SmallVector<int> Mask, WithZeros, WithOpen;
  for (int I : seq(Count)) {
    int Chosen = Choose(I);
    if (Chosen >= Limit)
      Chosen = Open;
    Mask.push_back(std::max(Chosen, 0));
    WithZeros.push_back(Chosen == Zero ? Count + I : I);
    WithOpen.push_back(Chosen == Open ? Count + I : I);
  }
  Value *Picked = B.CreateShuffleVector(First, Second, Mask);
  if (*max_element(WithZeros) >= Count)
    Picked = B.CreateShuffleVector(
        Picked, Constant::getNullValue(Picked->getType()), WithZeros);
  if (*max_element(WithOpen) >= Count)
    Picked =
        B.CreateShuffleVector(Picked, B.filler(Picked->getType()), WithOpen);
  return Picked;
}

Value *NodeLifter::compare(unsigned Left, unsigned Right, unsigned Code) {
  // A code's bits stand for equal, greater, less, unordered, and no matter.
  auto Asked = static_cast<unsigned>(source(Code).Number);
  constexpr unsigned Unordered = 8, NoMatter = 16;
  if (source(Code).Opcode != ISD::CONDCODE ||
      realType(Left) != realType(Right)) {
    failOn("with an unusual comparison");
    return B.unknown(type(Left)->getWithNewBitWidth(1));
  }
  Value *First = bits(Left), *Second = bits(Right);
  if (First->getType()->isFPOrFPVectorTy()) {
    Value *Result =
        B.CreateFCmp(CmpInst::Predicate(Asked % NoMatter), First, Second);
    return Asked & NoMatter
               ? unclearUnless(B.CreateFCmpORD(First, Second), Result)
               : Result;
  }
  using C = CmpInst;
  unsigned Relation = Asked % Unordered;
  if (Relation == 0 || Relation == 7)
    return ConstantInt::get(First->getType()->getWithNewBitWidth(1),
                            Relation != 0);
  C::Predicate Predicate =
      std::array{C::ICMP_EQ,  C::ICMP_UGT, C::ICMP_UGE,
                 C::ICMP_ULT, C::ICMP_ULE, C::ICMP_NE}[Relation - 1];
  return B.CreateICmp(Asked & NoMatter ? ICmpInst::getSignedPredicate(Predicate)
                                       : Predicate,
                      First, Second);
}

void NodeLifter::stop(const Twine &What) {
  if (Unknown.empty())
    Unknown = What.str();
  B.CreateCall(
      B.module().getOrInsertFunction(("?" + What).str(), B.getVoidTy()));
}

/// The generic opcode, or else the rule, whose row \p Opcode shares.
static const Operation &twinOf(unsigned Opcode) {
  using namespace TargetOpcode;
  static const auto Twins = [] {
    DenseMap<unsigned, Operation> All;
    for (const Operation &Op : operations())
      if (Op.Node)
        All.try_emplace(Op.Node, Op);
    // An older LLVM has these nodes without their twins, and so no row for
    // them.
    for (auto [Node, Generic] :
         std::initializer_list<std::pair<unsigned, unsigned>>{
             {ISD::ABDS, G_ABDS},
             {ISD::ABDU, G_ABDU},
             {ISD::AVGFLOORS, G_SAVGFLOOR},
             {ISD::AVGFLOORU, G_UAVGFLOOR},
             {ISD::AVGCEILS, G_SAVGCEIL},
             {ISD::AVGCEILU, G_UAVGCEIL},
             {ISD::CTLS, G_CTLS},
             {ISD::CLMUL, G_CLMUL},
             {ISD::ABS_MIN_POISON, G_ABS},
             {ISD::VSELECT, G_SELECT},
             {ISD::BUILD_PAIR, G_MERGE_VALUES}})
      All[Node].Generic = Generic;
    All[0] = {};
    return All;
  }();
  return Twins.find(Twins.contains(Opcode) ? Opcode : 0)->second;
}

/// Nothing that is lifted can change or read the floating-point environment.
static unsigned withoutStrictness(unsigned Opcode) {
  switch (Opcode) {
#define DAG_INSTRUCTION(Name, Arity, Rounds, Intrinsic, Plain)                 \
  case ISD::STRICT_##Plain:                                                    \
    return ISD::Plain;
#define CMP_INSTRUCTION(Name, Arity, Rounds, Intrinsic, Plain)                 \
  case ISD::STRICT_##Plain:                                                    \
    return ISD::SETCC;
#include "llvm/IR/ConstrainedOps.def"
  default:
    return Opcode;
  }
}

/// Whether the current node, which is an \p Op, has a type that the row it
/// shares with MIR would take for another of the same size.
static bool isIllTyped(NodeLifter &L, const Operation &Op) {
  if (Op.Rule == TypeRule::FloatToLong)
    return L.realType(0)->isFPOrFPVectorTy();
  return Op.Rule == TypeRule::ExtractElement && !L.realType(1)->isVectorTy();
}

Value *NodeLifter::liftAs(unsigned Opcode) {
  static const auto Rows = [] {
    DenseMap<unsigned, NodeMeaning> All;
    for (ArrayRef<GenericNode> Table :
         {scalarNodes(), vectorNodes(), memoryNodes()})
      for (auto [For, Lift] : Table)
        All[For] = Lift;
    return All;
  }();
  Opcode = withoutStrictness(Opcode);
  const Operation &Twin = twinOf(Opcode);
  Counterpart = Twin.IR;
  if (Opcode == withoutStrictness(Node->Opcode) && isIllTyped(*this, Twin))
    return failOn(IllTyped);
  if (NodeMeaning Row = Rows.lookup(Opcode))
    return Row(*this);
  Meaning Shared =
      (Twin.Generic ? meaningOf(Twin.Generic) : meaningOf(Twin.Rule)).Shared;
  return Shared ? Shared(*this) : fail(name());
}

Value *NodeLifter::as(unsigned Opcode, ArrayRef<unsigned> Operands) {
  SmallVector<NodeUse, 8> Chosen{slot(0)};
  for (unsigned Index : Operands) {
    if (Index >= count())
      failOn("with too few operands");
    Chosen.push_back(slot(Index));
  }
  SaveAndRestore Narrowed(Slots, Chosen);
  Value *Result = liftAs(Opcode);
  return Result && B.sizeOf(Result) == B.sizeOf(type(0))
             ? B.bitcast(Result, realType(0))
             : B.unknown(realType(0));
}

static std::array<ArrayRef<TargetNode>, 2> tablesOf(const Triple &Machine) {
  if (Machine.isX86())
    return {x86Nodes(), x86VectorNodes()};
  if (Machine.isAArch64())
    return {aarch64Nodes(), sveNodes()};
  if (Machine.isRISCV())
    return {riscvNodes(), rvvNodes()};
  return {Machine.isAMDGCN() ? amdgpuNodes() : ArrayRef<TargetNode>()};
}

bool NodeLifter::knowsMachine() const {
  return !tablesOf(Triple(B.module().getTargetTriple()))[0].empty();
}

static Value *moveSubregister(NodeLifter &L) {
  bool Inserts = L.count() == 4;
  Value *Whole = L.integer(1);
  if (L.isScalable(1) ||
      L.Node->Offset + L.B.sizeOf(L.type(Inserts ? 2 : 0)) > L.B.sizeOf(Whole))
    return L.fail(L.name());
  return Inserts ? L.B.insertBits(Whole, L.integer(2), L.Node->Offset)
                 : L.B.extractBits(Whole, L.Node->Offset, L.type(0));
}

Value *NodeLifter::liftOwn() {
  Triple Machine(B.module().getTargetTriple());
  // The rows take a vector's first lane for its lowest bits, and not every
  // target tells the truth about where a subregister lies.
  if (!Machine.isLittleEndian() || !knowsMachine())
    return fail(name());
  if (name() == "EXTRACT_SUBREG" || name() == "INSERT_SUBREG")
    return moveSubregister(*this);
  if (name() == "IMPLICIT_DEF")
    return B.filler(type(0));
  StringRef Short = name().contains("::") ? name().split("::").second : name();
  Short.consume_front("STRICT_");
  for (ArrayRef<TargetNode> Table : tablesOf(Machine))
    for (auto [Name, Lift] : Table)
      if (Name.starts_with("*") ? Short.ends_with(Name.drop_front())
                                : Name == Short)
        return Lift(*this);
  for (StringRef Prefix : {"", "G_", "G_AMDGPU_"})
    if (Meaning Shared = meaningOf((Prefix + Short).str(), Machine).Shared)
      return Shared(*this);
  return fail(name());
}

Value *NodeLifter::stackObject(int64_t Number) {
  auto Object = Frame.Function.Objects.find(Number);
  if (Object == Frame.Function.Objects.end())
    return nullptr;
  auto [Offset, Size, Alignment, Scales] = Object->second;
  if (Number < 0)
    return Frame.Given.Stack && Offset >= 0
               ? B.offsetPointer(Frame.Given.Stack, Offset)
               : nullptr;
  Value *&Memory = Frame.Objects[Number];
  // A load may be widened as far as the alignment makes it safe.
  if (!Memory)
    Memory = B.allocate(
        alignTo(Size * (Scales ? std::max(Frame.VScale, 1U) : 1), Alignment),
        Alignment);
  return Memory;
}

static Value *constantObject(Module &M, Constant *Contents) {
  auto *Object =
      new GlobalVariable(M, Contents->getType(), true,
                         GlobalValue::PrivateLinkage, Contents, "constant");
  Object->setAlignment(Align(64));
  return Object;
}

/// Null if it has none that we know.
Value *NodeLifter::addressOf(const DAGNode &Leaf, bool FollowsEntry) {
  switch (Leaf.Opcode) {
  case ISD::FrameIndex:
  case ISD::TargetFrameIndex:
    return stackObject(Leaf.Number);
  case ISD::ConstantPool:
  case ISD::TargetConstantPool:
    return Leaf.Contents
               ? B.offsetPointer(constantObject(B.module(), Leaf.Contents),
                                 Leaf.Offset)
               : nullptr;
  case ISD::GlobalAddress:
  case ISD::GlobalTLSAddress:
  case ISD::TargetGlobalAddress:
    if (GlobalValue *Global = B.module().getNamedValue(Leaf.Symbol))
      return Leaf.IsEntry && !FollowsEntry
                 ? constantObject(B.module(), Global)
                 : B.offsetPointer(Global, Leaf.Offset);
    return nullptr;
  case ISD::Register:
    return Leaf.Number == Frame.Function.StackPointer && Node
               ? Outgoing[Node - DAG.Nodes.data()]
               : nullptr;
  default:
    return nullptr;
  }
}

Value *NodeLifter::symbol(unsigned Index, bool FollowsEntry) {
  Value *Address = addressOf(source(Index), FollowsEntry);
  return Address ? B.CreatePtrToInt(Address, type(0))
                 : failOn("of an unknown symbol");
}

Value *NodeLifter::leaf(const DAGNode &Leaf) {
  if (Value *Address = addressOf(Leaf, false))
    return B.CreatePtrToInt(Address, Leaf.Types[0]);
  return is_contained({ISD::ConstantPool, ISD::TargetConstantPool}, Leaf.Opcode)
             ? nullptr
             : Leaf.Contents;
}

Value *NodeLifter::pointer(Value *Address) {
  const DataLayout &Layout = B.module().getDataLayout();
  unsigned Space = Node->Access ? Node->Access->Space : 0,
           Width = Address->getType()->getScalarSizeInBits();
  // An access of which nothing is known claims the default space.
  if (Layout.getPointerSizeInBits(Space) != Width)
    Space = Layout.getPointerSizeInBits(0) == Width
                ? 0
                : Layout.getAllocaAddrSpace();
  Type *Ty = Address->getType()->getWithNewType(B.getPtrTy(Space));
  return B.sizeOf(Ty) == B.sizeOf(Address) ? B.reinterpret(Address, Ty)
                                           : B.CreateIntToPtr(Address, Ty);
}

Value *NodeLifter::load(Type *Ty, Value *Address) {
  if (auto *Key = dyn_cast<ConstantInt>(Address); Key && Frame.IsModel) {
    if (Frame.BeforeFetch)
      Frame.BeforeFetch();
    Value *Part = Frame.Parts[Key->getZExtValue()];
    return Part && B.sizeOf(Part) == B.sizeOf(Ty) ? B.bitcast(Part, Ty)
                                                  : B.unknown(Ty);
  }
  // The interpreter would take stray bits in the last byte for a mistake.
  if (unsigned Bits = B.sizeOf(Ty);
      Bits % 8 != 0 &&
      (!Ty->isVectorTy() || B.module().getDataLayout().isLittleEndian()))
    return B.bitcast(B.zeroExtend(load(B.getIntNTy(alignTo(Bits, 8)), Address),
                                  B.getIntNTy(Bits)),
                     Ty);
  return B.CreateAlignedLoad(Ty, pointer(Address), Align(1));
}

void NodeLifter::store(Value *V, Value *Address) {
  if (auto *Key = dyn_cast<ConstantInt>(Address); Key && Frame.IsModel) {
    Frame.Parts[Key->getZExtValue()] = V;
    return;
  }
  // Legalizers store zeros there, and count on that in loads.
  if (unsigned Bits = B.sizeOf(V); Bits % 8 != 0 && !V->getType()->isVectorTy())
    V = B.zeroExtend(V, B.getIntNTy(alignTo(Bits, 8)));
  B.CreateAlignedStore(V, pointer(Address), Align(1));
}

static const DAGNode *gluedTo(const DAGSnapshot &DAG, const DAGNode &Node) {
  bool IsGlued =
      !Node.Operands.empty() && DAG.typeOf(Node.Operands.back())->isTokenTy();
  return IsGlued ? &DAG.Nodes[Node.Operands.back().Node] : nullptr;
}

PassedValues NodeLifter::passed() {
  PassedValues Passed{.Stack = Node->Call && Node->Call->IsTail
                                   ? Frame.Given.Stack
                                   : Outgoing[Node - DAG.Nodes.data()]};
  for (const DAGNode *Copy = gluedTo(DAG, *Node); Copy;
       Copy = gluedTo(DAG, *Copy))
    if (Copy->Opcode == ISD::CopyToReg)
      Passed.Registers.try_emplace(DAG.operand(*Copy, 1).Number,
                                   valueOf(Copy->Operands[2]));
  for (NodeUse Use : Node->Operands)
    if (!Node->Call && DAG.typeOf(Use)->isFloatingPointTy() &&
        DAG.Nodes[Use.Node].Opcode != ISD::Register)
      Passed.Loose.push_back(valueOf(Use));
  return Passed;
}

void NodeLifter::copyToRegister() {
  unsigned Reg = DAG.operand(*Node, 1).Number;
  if (Register(Reg).isVirtual())
    Frame.Virtuals[Reg] = valueOf(Node->Operands[2]);
  else if (Reg == Frame.Function.StackPointer)
    fail("a write of the stack pointer");
}

Value *NodeLifter::copyFromRegister() {
  unsigned Reg = DAG.operand(*Node, 1).Number;
  PassedValues *From = &Frame.Given;
  for (const DAGNode *Before = gluedTo(DAG, *Node); Before;
       Before = gluedTo(DAG, *Before))
    if (Before->Call) {
      From = &Received[Before];
      break;
    }
  Value *Held =
      Register(Reg).isVirtual() ? Frame.Virtuals.lookup(Reg) : nullptr;
  if (!Held)
    Held =
        From->Registers[Register(Reg).isVirtual() ? DAG.operand(*Node, 1).LiveIn
                                                  : Reg];
  if (!Held && !From->Loose.empty() && realType(0)->isFloatingPointTy()) {
    Held = B.CreateFPCast(From->Loose.front(), realType(0));
    From->Loose.erase(From->Loose.begin());
  }
  if (!Held && Reg == Frame.Function.StackPointer)
    return symbol(1);
  if (!Held && Register(Reg).isVirtual() && !DAG.operand(*Node, 1).LiveIn &&
      Unknown.empty())
    Unknown = "a register that no DAG has set";
  // Such as the work-item's number, which a function hands on to its callees.
  return Held ? B.resize(Held, type(0)) : B.unknown(type(0));
}

static bool passesCarryAsGlue(unsigned Opcode) {
  return is_contained({ISD::ADDC, ISD::ADDE, ISD::SUBC, ISD::SUBE}, Opcode);
}

static bool isIntrinsic(unsigned Opcode) {
  return is_contained(
      {ISD::INTRINSIC_WO_CHAIN, ISD::INTRINSIC_W_CHAIN, ISD::INTRINSIC_VOID},
      Opcode);
}

static bool mayHaveEffect(const DAGNode &Node) {
  return Node.hasChain() && !(Node.Access && !Node.Access->Writes) &&
         !StringRef(Node.Name).contains_insensitive("strict_");
}

/// Whether the node asserts the high bits of what another block has computed.
static bool describesRegister(NodeLifter &L) {
  return is_contained({ISD::AssertZext, ISD::AssertSext}, L.Node->Opcode) &&
         L.source(1).Opcode == ISD::CopyFromReg &&
         Register(L.DAG.operand(L.source(1), 1).Number).isVirtual() &&
         !L.DAG.operand(L.source(1), 1).LiveIn;
}

void NodeLifter::liftNode() {
  unsigned Index = Node - DAG.Nodes.data();
  Values[Index].resize(Node->Types.size());
  auto IsSlot = [&](NodeUse Use) {
    Type *Ty = DAG.typeOf(Use);
    if (Ty->isTokenTy())
      return passesCarryAsGlue(Node->Opcode);
    // Blocks, condition codes and types have the type of a chain.
    const DAGNode &Source = DAG.Nodes[Use.Node];
    return !Ty->isLabelTy() ||
           (Source.Operands.empty() && Source.Opcode != ISD::EntryToken);
  };
  Slots.clear();
  for (unsigned Result : seq<unsigned>(Node->Types.size()))
    Slots.push_back({Index, Result});
  append_range(Slots, Node->Operands);
  erase_if(Slots, std::not_fn(IsSlot));

  PendingFlags = Options.HonoursFlags ? Node->Flags : 0;
  if (Options.HonoursFlags)
    B.setFastMathFlags(Node->Fast);
  Value *Result = nullptr;
  if (!Frame.VScale && any_of(Slots, [&](NodeUse Use) {
        return DAG.typeOf(Use)->isScalableTy();
      }))
    fail("a vector of unknown length");
  else if (Node->Opcode == ISD::CopyToReg)
    copyToRegister();
  else if (Node->Opcode == ISD::CopyFromReg ||
           name() == "X86ISD::POP_FROM_X87_REG")
    Result = count() < 2 ? failOn("of an untyped value") : copyFromRegister();
  else if (IsAhead && describesRegister(*this))
    Result = B.extendInPlace(integer(1), immediate(2),
                             Node->Opcode == ISD::AssertSext);
  else if (Node->Opcode >= ISD::BUILTIN_OP_END || isIntrinsic(Node->Opcode))
    Result = liftOwn();
  else if (ISD::isVPOpcode(Node->Opcode))
    Result = liftPredicated(*this);
  else
    Result = liftAs(Node->Opcode);
  B.clearFastMathFlags();
  if (Result && Obstacle.empty())
    set(0, Result);
  if (Obstacle.empty())
    return;
  Values[Index].assign(Node->Types.size(), nullptr);
  if (mayHaveEffect(*Node))
    stop(Obstacle);
  else if (Unknown.empty() && !Frame.IsModel)
    Unknown = Obstacle;
  Obstacle.clear();
}

void NodeLifter::showBuilt() {
  for (auto [Place, Use] : DAG.Built)
    if (OnBuilt && Use.Node == Next) {
      Value *Built = valueOf(Use);
      OnBuilt(Place, B.Insert(new BitCastInst(Built, Built->getType())));
    }
}

const DAGNode *NodeLifter::advance() {
  // Room for what a convention reserves beside the arguments.
  constexpr uint64_t SpareBytes = 256;
  for (; Next != DAG.Nodes.size(); ++Next) {
    Node = &DAG.Nodes[Next];
    bool IsPlainLeaf =
        Node->Operands.empty() && Node->Opcode < ISD::BUILTIN_OP_END;
    if (IsPlainLeaf)
      showBuilt();
    if (!IsNeeded[Next] || IsPlainLeaf)
      continue;
    for (NodeUse Use : Node->Operands)
      if (!Outgoing[Next] && Node->Opcode != ISD::CALLSEQ_END &&
          DAG.typeOf(Use)->isLabelTy())
        Outgoing[Next] = Outgoing[Use.Node];
    if (Node->Opcode == ISD::CALLSEQ_START)
      if (const auto *Size =
              dyn_cast_or_null<ConstantInt>(DAG.operand(*Node, 1).Contents))
        Outgoing[Next] =
            B.allocate(Size->getZExtValue() + SpareBytes, Align(SpareBytes));
    if (Node->Call || Node->IsReturn)
      return &DAG.Nodes[Next++];
    liftNode();
    showBuilt();
  }
  return nullptr;
}

} // namespace iselfuzz
