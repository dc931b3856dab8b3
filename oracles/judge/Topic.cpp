#include "oracles/judge/Topic.h"

#include "oracles/judge/Shape.h"
#include "target/ir/TypeNames.h"
#include "target/ops/Operation.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/ScopedPrinter.h"

namespace iselfuzz {

namespace {
/// Only the heaviest operations of a case are named. If reduction has had to
/// keep an oddity, the rest only exposes it.
enum class Weight { Glue, Artifact, Move, Computation, Oddity };

/// An instruction of IR or of MIR.
struct Node {
  std::string Name;
  Weight Counts = Weight::Glue;
  /// The type that it works on, and for a conversion the one that it gives.
  /// Empty where the name says it all.
  std::string From = {}, To = {};
  /// What goes between its name and that of an operand or a type.
  StringRef Joint = " of ";
  /// Indices of other nodes.
  SmallVector<unsigned> Operands = {};

  StringRef unusualType() const;
};

class Wording {
public:
  explicit Wording(ArrayRef<Node> Nodes);
  std::string topic();

private:
  void findTelling(unsigned User, SetVector<unsigned> &Found);
  std::string nest(unsigned Root);
  std::string list() const;

  ArrayRef<Node> Nodes;
  SetVector<unsigned> Telling, Visited;
};
} // namespace

/// So many operations are named at most.
static constexpr size_t MaxNamed = 3;

static bool isEveryday(StringRef Type) {
  return Type.empty() || Type.starts_with("ptr") || Type.starts_with("p0") ||
         is_contained<StringRef>({"float", "double", "i1", "i8", "i16", "i32",
                                  "i64", "s1", "s8", "s16", "s32", "s64"},
                                 Type);
}

StringRef Node::unusualType() const {
  if (!isEveryday(From))
    return From;
  return isEveryday(To) ? StringRef() : To;
}

Wording::Wording(ArrayRef<Node> Nodes) : Nodes(Nodes) {
  Weight Heaviest = Weight::Artifact;
  for (const Node &Each : Nodes)
    Heaviest = std::max(Heaviest, Each.Counts);
  // An oddity among many operations has not been shown to matter.
  if (count_if(Nodes, [](const Node &Each) {
        return Each.Counts >= Weight::Computation;
      }) > static_cast<ptrdiff_t>(2 * MaxNamed))
    Heaviest = Weight::Computation;
  // A move is named too if only moves have an unusual type.
  const Node *Unusual = nullptr;
  for (const Node &Each : Nodes)
    if (Each.Counts >= Weight::Move && !Each.unusualType().empty() &&
        (!Unusual || Each.Counts >= Unusual->Counts))
      Unusual = &Each;
  for (auto [Index, Each] : enumerate(Nodes))
    if (Each.Counts >= Heaviest ||
        (&Each == Unusual && Heaviest == Weight::Computation))
      Telling.insert(Index);
}

/// The telling nodes that \p User reads, directly or through others.
void Wording::findTelling(unsigned User, SetVector<unsigned> &Found) {
  SmallVector<unsigned> Work(reverse(Nodes[User].Operands));
  while (!Work.empty()) {
    unsigned Next = Work.pop_back_val();
    if (!Visited.insert(Next))
      continue;
    if (Telling.contains(Next))
      Found.insert(Next);
    else
      append_range(Work, reverse(Nodes[Next].Operands));
  }
}

std::string Wording::nest(unsigned Root) {
  SetVector<unsigned> Inner;
  Visited.insert(Root);
  findTelling(Root, Inner);
  std::string Text = Nodes[Root].Name;
  StringRef Joint = Nodes[Root].Joint;
  for (unsigned Operand : Inner)
    Text += std::exchange(Joint, " and ").str() + nest(Operand);
  return Text;
}

std::string Wording::list() const {
  SetVector<StringRef> Names;
  for (unsigned Index : reverse(Telling))
    Names.insert(Nodes[Index].Name);
  ArrayRef<StringRef> All = Names.getArrayRef();
  if (All.size() > MaxNamed)
    return formatv("code with {0}, {1} and {2} more operations", All[0], All[1],
                   All.size() - 2);
  if (All.size() == 1)
    return All[0].str();
  return formatv("code with {0} and {1}", join(All.drop_back(), ", "),
                 All.back());
}

std::string Wording::topic() {
  if (Telling.empty())
    return {};
  const Node &Root = Nodes[Telling.back()];
  if (Telling.size() == 1 && !Root.To.empty())
    return formatv("{0} from {1} to {2}", Root.Name, Root.From, Root.To);
  if (Telling.size() == 1)
    return Root.Name + (Root.From.empty() ? "" : Root.Joint.str() + Root.From);
  if (Telling.size() > MaxNamed)
    return list();
  std::string Text = nest(Telling.back());
  if (!all_of(Telling, [&](unsigned Each) { return Visited.contains(Each); }))
    Text = list();
  for (unsigned Index : Telling)
    if (StringRef Type = Nodes[Index].unusualType(); !Type.empty())
      return Text + " on " + Type.str();
  return Text;
}

static Weight weightOf(const Operation &Op) {
  if (Op.isIn(Family::Glue))
    return Weight::Glue;
  return Op.isIn(Family::Move) ? Weight::Move : Weight::Computation;
}

static bool converts(const Operation &Op) {
  using enum TypeRule;
  return is_contained({Extend, Truncate, SaturatingTruncate, Bitcast,
                       PointerToInteger, IntegerToPointer, SpaceCast,
                       FloatExtend, FloatTruncate, FloatToInteger, FloatToLong,
                       IntegerToFloat},
                      Op.Rule);
}

/// The type of the data, and not that of an address, a mask or a condition.
static Type *typeWorkedOn(const Instruction &I) {
  if (isa<SelectInst, PHINode, LoadInst>(I) || I.getNumOperands() == 0)
    return I.getType();
  const auto *Call = dyn_cast<CallBase>(&I);
  Type *First =
      Call && Call->arg_empty() ? I.getType() : I.getOperand(0)->getType();
  if (isa<AtomicCmpXchgInst>(I))
    return I.getOperand(1)->getType();
  return First->isPtrOrPtrVectorTy() && I.mayReadOrWriteMemory() &&
                 !isa<StoreInst>(I)
             ? I.getType()
             : First;
}

static std::string unusualTypeIn(const FunctionType &Signature) {
  for (Type *Ty : Signature.subtypes())
    if (Ty->isSized() && !Ty->isAggregateType() && !isEveryday(to_string(*Ty)))
      return to_string(*Ty);
  const auto *Whole =
      find_if(Signature.subtypes(), std::mem_fn(&Type::isAggregateType));
  return Whole == Signature.subtype_end() ? "" : to_string(**Whole);
}

static Node describeCall(const CallBase &Call) {
  if (Call.isInlineAsm())
    return {"inline assembly", Weight::Computation};
  if (Call.isMustTailCall())
    return {"musttail call", Weight::Oddity};
  if (is_contained({CallingConv::Tail, CallingConv::SwiftTail},
                   Call.getCallingConv()))
    return {"tailcc call", Weight::Oddity};
  if (Call.hasByValArgument())
    return {"call with a byval argument", Weight::Oddity};
  return {.Name = "call",
          .Counts = Weight::Computation,
          .From = unusualTypeIn(*Call.getFunctionType()),
          .Joint = " with "};
}

static Node describe(const Instruction &I) {
  if (isa<CallBase>(I) && !isa<IntrinsicInst>(I))
    return describeCall(cast<CallBase>(I));
  if (const auto *Switch = dyn_cast<SwitchInst>(&I))
    return {.Name = "switch",
            .Counts = Weight::Computation,
            .From = to_string(*Switch->getCondition()->getType()),
            .Joint = " on "};
  if (I.isTerminator())
    return {.Name = "branch",
            .Counts =
                I.getNumSuccessors() > 1 ? Weight::Computation : Weight::Glue,
            .Joint = " on "};
  if (isa<FreezeInst>(I) && isa<UndefValue>(I.getOperand(0)))
    return {isa<PoisonValue>(I.getOperand(0)) ? "freeze of poison"
                                              : "freeze of undef",
            Weight::Oddity};
  IROpcode Opcode(I);
  StringRef Name = Opcode.name();
  Name.consume_front("llvm.");
  Name.consume_front("experimental.");
  const Operation &Op = operationOf(Opcode);
  Node Made{Name.str(), weightOf(Op)};
  if (const auto *Atomic = dyn_cast<AtomicRMWInst>(&I))
    Made.Name +=
        " " + AtomicRMWInst::getOperationName(Atomic->getOperation()).str();
  if (I.isVolatile() || (I.isAtomic() && isa<LoadInst, StoreInst>(I))) {
    Made.Name.insert(0, I.isVolatile() ? "volatile " : "atomic ");
    Made.Counts = Weight::Computation;
  }
  if (StringRef(operationName(I)).starts_with("packed."))
    Made.Counts = isa<BitCastInst>(I) ? Weight::Computation : Weight::Oddity;
  if (Type *Ty = typeWorkedOn(I); Ty->isSized() && !Ty->isAggregateType())
    Made.From = to_string(*Ty);
  if (converts(Op) && !Made.From.empty())
    Made.To = to_string(*I.getType());
  return Made;
}

std::string topicOf(const Function &F) {
  // F comes last, so that its last operation is the outermost.
  SmallVector<const Function *> Parts(make_pointer_range(*F.getParent()));
  erase(Parts, &F);
  Parts.push_back(&F);
  std::vector<Node> Nodes;
  DenseMap<const Value *, unsigned> Indices;
  for (const Function *Part : Parts)
    for (const Instruction &I : instructions(*Part)) {
      Node Made = describe(I);
      for (const Value *Operand : I.operand_values())
        if (auto Known = Indices.find(Operand); Known != Indices.end())
          Made.Operands.push_back(Known->second);
      Indices[&I] = Nodes.size();
      Nodes.push_back(std::move(Made));
    }
  std::string Topic = Wording(Nodes).topic();
  if (!Topic.empty())
    return Topic;
  if (const auto *Return = dyn_cast<ReturnInst>(F.back().getTerminator());
      Return && isa_and_present<ConstantData>(Return->getReturnValue()) &&
      F.arg_empty())
    return "returning a constant " + to_string(*F.getReturnType());
  std::string Passed = unusualTypeIn(*F.getFunctionType());
  return Passed.empty() ? "" : "passing " + Passed;
}

/// The names of the virtual registers in \p Text, without their "%".
static SmallVector<StringRef> registersIn(StringRef Text) {
  SmallVector<StringRef> Names;
  for (StringRef Piece : drop_begin(split(Text, '%')))
    Names.push_back(
        Piece.take_while([](char C) { return isAlnum(C) || C == '_'; }));
  return Names;
}

static Node describeGeneric(StringRef Opcode, StringRef Result,
                            StringRef Operand) {
  const Operation &Op = operationNamed(Opcode);
  using enum TypeRule;
  Node Made{Opcode.str(), weightOf(Op), Result.str()};
  if (!Opcode.starts_with("G_") ||
      is_contained({Constant, FloatConstant, Undefined}, Op.Rule))
    Made.Counts = Weight::Glue;
  else if (Op.isIn(Family::Artifact))
    Made.Counts = Weight::Artifact;
  if (converts(Op) && !Operand.empty())
    Made.To = std::exchange(Made.From, Operand.str());
  else if (Result.empty() || is_contained({Compare, FloatCompare, FloatClass,
                                           Count, Reduce, FloatReduce, Unmerge},
                                          Op.Rule))
    Made.From = Operand;
  return Made;
}

std::string topicOfMIR(StringRef Text) {
  std::vector<Node> Nodes;
  StringMap<std::pair<unsigned, std::string>> Registers;
  for (StringRef Line : split(Text.split("\nbody:").second, '\n')) {
    Line = Line.split(';').first.split(" :: ").first.trim();
    auto [Defs, Rest] =
        Line.contains(" = ") ? Line.split(" = ") : std::pair(StringRef(), Line);
    // Flags come before the opcode, and are in lower case.
    Rest = Rest.drop_until(isUpper);
    std::vector<std::string> Types = typesIn(Defs);
    SmallVector<unsigned> Operands;
    std::string OperandType;
    for (StringRef Name : registersIn(Rest))
      if (auto Known = Registers.find(Name); Known != Registers.end()) {
        if (Operands.empty())
          OperandType = Known->second.second;
        Operands.push_back(Known->second.first);
      }
    Types.resize(std::max<size_t>(Types.size(), 1));
    for (auto [Index, Name] : enumerate(registersIn(Defs)))
      Registers[Name] = {Nodes.size(),
                         Types[std::min(Index, Types.size() - 1)]};
    Nodes.push_back(
        describeGeneric(Rest.split(' ').first, Types[0], OperandType));
    Nodes.back().Operands = std::move(Operands);
  }
  return Wording(Nodes).topic();
}

} // namespace iselfuzz
