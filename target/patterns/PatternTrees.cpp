#include "target/patterns/PatternTrees.h"

#include "support/Copies.h"
#include "support/compat/MatcherSteps.h"
#include "target/coverage/PatternCensus.h"
#include "target/explain/Guard.h"

#include "llvm/CodeGen/TargetLowering.h"

#include <map>
#include <set>

namespace iselfuzz {

static constexpr double ReadingSeconds = 60;

/// What the fields of instructions hold, and what lies just outside them.
static std::set<int64_t> candidateIntegers() {
  std::set<int64_t> All = {90, 180, 270, 0x12345678, 0x123456789abc};
  for (int64_t Small = -18; Small <= 66; ++Small)
    All.insert(Small);
  for (unsigned Bit = 3; Bit < 64; ++Bit)
    for (uint64_t Power = 1ULL << Bit;
         uint64_t Near : {Power, Power - 1, Power + 1, Power + Power / 2,
                          Power + Power / 4, Power - Power / 8})
      All.insert({static_cast<int64_t>(Near), static_cast<int64_t>(-Near)});
  for (uint64_t Bytes : {0x55, 0xf0, 0x00ff, 0xff00})
    All.insert(Bytes *
               (Bytes % 0xff ? 0x0101010101010101 : 0x0001000100010001));
  return All;
}

static constexpr double CandidateFloats[] = {
    0.0, -0.0, 0.5, 1, -1, 2, -2, 0.125, 3, 4, 16, 31, 256, 65536, 0.1, 1e10};

namespace {
/// The backend's code that must accept one node.
struct Question {
  unsigned Opcode = 0;
  MVT::SimpleValueType Type = {};
  std::vector<unsigned> Predicates, ComplexPatterns;

  auto operator<=>(const Question &) const = default;
};

class TreeMaker {
public:
  TreeMaker(SelectionDAGISel &Selector, PatternTrees &Made)
      : Selector(Selector), DAG(*Selector.CurDAG), Made(Made),
        Word(Selector.TLI->getPointerTy(DAG.getDataLayout())) {}

  DAGTree make(const TablePattern &Pattern);

private:
  uint16_t at(ArrayRef<uint8_t> Path);
  void note(const PatternCheck &Check, uint16_t Index);
  uint16_t choicesFor(const Question &Asked);
  std::vector<int64_t> ask(const Question &Asked);
  bool accepts(const Question &Asked, SDValue Candidate);
  void tryAccesses(const Question &Asked, std::vector<int64_t> &Accepted);

  SelectionDAGISel &Selector;
  SelectionDAG &DAG;
  PatternTrees &Made;
  const MVT Word;
  const std::set<int64_t> Integers = candidateIntegers();
  std::map<Question, uint16_t> Answered;
  DAGTree Tree;
};
} // namespace

uint16_t TreeMaker::at(ArrayRef<uint8_t> Path) {
  uint16_t Index = 0;
  for (uint8_t Operand : Path) {
    while (Tree[Index].Operands.size() <= Operand) {
      Tree[Index].Operands.push_back(Tree.size());
      Tree.emplace_back();
    }
    Index = Tree[Index].Operands[Operand];
  }
  return Index;
}

void TreeMaker::note(const PatternCheck &Check, uint16_t Index) {
  auto Hold = [&](uint16_t Holder, TreeNode::Kind What) {
    Tree[Holder].What = What;
    Tree[Holder].Value = Check.Value;
  };
  switch (Check.What) {
  case PatternCheck::Opcode:
    Tree[Index].What = TreeNode::Operation;
    Tree[Index].Opcode = Check.Value;
    break;
  case PatternCheck::Type:
    if (!Check.Result.value_or(0))
      Tree[Index].Type = Check.Value == MVT::iPTR
                             ? Word.SimpleTy
                             : static_cast<MVT::SimpleValueType>(Check.Value);
    break;
  case PatternCheck::Integer:
    return Hold(Index, TreeNode::Integer);
  case PatternCheck::CondCode:
    return Hold(Index, TreeNode::CondCode);
  case PatternCheck::TypeOperand:
    return Hold(Index, TreeNode::TypeOperand);
  case PatternCheck::AllOnes:
    return Hold(Index, TreeNode::AllOnes);
  case PatternCheck::AllZeros:
    return Hold(Index, TreeNode::AllZeros);
  case PatternCheck::AndMask:
  case PatternCheck::OrMask: {
    Tree[Index].What = TreeNode::Operation;
    Tree[Index].Opcode =
        Check.What == PatternCheck::AndMask ? ISD::AND : ISD::OR;
    NodePath Mask = Check.Path;
    Mask.push_back(1);
    return Hold(at(Mask), TreeNode::Integer);
  }
  case PatternCheck::Same: {
    uint16_t Other = at(Check.Others.front());
    Tree[Index].SameAs = Other;
    break;
  }
  case PatternCheck::ComplexPattern:
    Tree[Index].IsComplex = true;
    break;
  default:
    break;
  }
}

bool TreeMaker::accepts(const Question &Asked, SDValue Candidate) {
  SmallVector<std::pair<SDValue, SDNode *>, 8> Operands;
  SDNode *Node = Candidate.getNode();
  return all_of(Asked.Predicates,
                [&](unsigned Number) {
                  return Selector.CheckNodePredicate(
                      matcher::predicateSubject(Candidate), Number);
                }) &&
         all_of(Asked.ComplexPatterns, [&](unsigned Number) {
           return Selector.CheckComplexPattern(Node, Node, Candidate, Number,
                                               Operands);
         });
}

void TreeMaker::tryAccesses(const Question &Asked,
                            std::vector<int64_t> &Accepted) {
  EVT Type = MVT(Asked.Type);
  SDValue Chain = DAG.getEntryNode(), Address = DAG.getConstant(0, {}, Word);
  SDValue Stored = DAG.getCopyFromReg(Chain, {}, Register(), Type);
  constexpr Align Aligned = Align::Constant<64>();
  auto Try = [&](AccessForm Form, SDValue Access) {
    if (accepts(Asked, Access))
      Accepted.push_back(Form.asChoice());
  };
  unsigned Whole = Type.getScalarSizeInBits();
  MachinePointerInfo Nowhere;
  Try({ISD::NON_EXTLOAD, Whole},
      Asked.Opcode == ISD::LOAD
          ? DAG.getLoad(Type, {}, Chain, Address, Nowhere, Aligned)
          : DAG.getStore(Chain, {}, Stored, Address, Nowhere, Aligned));
  for (unsigned Bits : {1, 8, 16, 32, 64}) {
    if (Bits >= Whole || (Type.isFloatingPoint() && Bits < 16))
      continue;
    EVT Narrow = Type.isInteger() ? MVT::getIntegerVT(Bits)
                                  : MVT::getFloatingPointVT(Bits);
    if (Type.isVector())
      Narrow = EVT::getVectorVT(*DAG.getContext(), Narrow,
                                Type.getVectorElementCount());
    if (Asked.Opcode == ISD::STORE) {
      Try({ISD::NON_EXTLOAD, Bits},
          DAG.getTruncStore(Chain, {}, Stored, Address, Nowhere, Narrow,
                            Aligned));
      continue;
    }
    for (ISD::LoadExtType How : {ISD::EXTLOAD, ISD::SEXTLOAD, ISD::ZEXTLOAD})
      Try({How, Bits}, DAG.getExtLoad(How, {}, Type, Chain, Address, Nowhere,
                                      Narrow, Aligned));
  }
}

std::vector<int64_t> TreeMaker::ask(const Question &Asked) {
  std::vector<int64_t> Accepted;
  MVT Type = Asked.Type;
  if (Asked.Opcode == ISD::LOAD || Asked.Opcode == ISD::STORE) {
    if (Type.isValid() && (Type.isInteger() || Type.isFloatingPoint()))
      tryAccesses(Asked, Accepted);
  } else if (Asked.Opcode == ISD::ConstantFP) {
    for (double Each : CandidateFloats)
      if (accepts(Asked, DAG.getConstantFP(Each, {},
                                           Type.isValid() ? Type : MVT::f32)))
        Accepted.push_back(bit_cast<int64_t>(Each));
  } else if (!Type.isValid() || Type.isScalarInteger()) {
    Type = Type.isValid() ? Type : Word;
    unsigned Width = Type.getFixedSizeInBits();
    size_t Tried = 0;
    for (int64_t Each : Integers) {
      if (!isIntN(Width, Each) && !isUIntN(Width, Each))
        continue;
      ++Tried;
      if (accepts(Asked,
                  DAG.getConstant(APInt(64, Each).sextOrTrunc(Width), {}, Type,
                                  Asked.Opcode == ISD::TargetConstant)))
        Accepted.push_back(Each);
    }
    // Then it is not about constants.
    if (Accepted.size() == Tried)
      Accepted.clear();
  }
  return Accepted;
}

uint16_t TreeMaker::choicesFor(const Question &Asked) {
  auto [Known, IsNew] = Answered.try_emplace(Asked, 0);
  if (!IsNew)
    return Known->second;
  if (auto Accepted = guarded([&] { return ask(Asked); });
      Accepted && !Accepted->empty()) {
    Known->second = Made.Choices.size();
    Made.Choices.push_back(std::move(*Accepted));
  }
  return Known->second;
}

DAGTree TreeMaker::make(const TablePattern &Pattern) {
  Tree.assign(1, {});
  std::map<uint16_t, Question> Questions;
  for (const PatternCheck &Check : Pattern.Checks) {
    uint16_t Index = at(Check.Path);
    note(Check, Index);
    if (Check.What == PatternCheck::NodePredicate && Check.Others.empty())
      Questions[Index].Predicates.push_back(Check.Value);
    else if (Check.What == PatternCheck::ComplexPattern)
      Questions[Index].ComplexPatterns.push_back(Check.Value);
  }
  // The table leaves out the types that follow from a user's.
  for (const TreeNode &User : Tree)
    if (User.hasType() && Selector.TLI->isCommutativeBinOp(User.Opcode) &&
        User.Opcode < ISD::BUILTIN_OP_END)
      for (uint16_t Operand : User.Operands)
        if (!Tree[Operand].hasType())
          Tree[Operand].Type = User.Type;
  for (auto &[Index, Asked] : Questions) {
    TreeNode &Node = Tree[Index];
    bool IsStore = Node.is(ISD::STORE) && Node.Operands.size() > 1;
    Asked.Opcode = Node.Opcode;
    Asked.Type = IsStore ? Tree[Node.Operands[1]].Type : Node.Type;
    if (IsStore || Node.is(ISD::LOAD) || Node.is(ISD::Constant) ||
        Node.is(ISD::TargetConstant) || Node.is(ISD::ConstantFP) ||
        (Node.What == TreeNode::Open && Asked.Predicates.empty()))
      Node.Choices = choicesFor(Asked);
  }
  return Tree;
}

static PatternTrees readTrees(const TargetSpec &Target) {
  PatternTrees Made;
  DenseSet<uint32_t> Taken;
  auto Visit = [&](const MatchAttempt &Attempt, bool IsForSize) {
    SelectionDAGISel &Selector = *Attempt.Selector;
    if (!IsForSize)
      for (MVT Type : MVT::all_valuetypes())
        if ((Type.isInteger() || Type.isFloatingPoint()) &&
            Selector.TLI->isTypeLegal(Type))
          Made.LegalTypes.push_back(Type.SimpleTy);
    TreeMaker Maker(Selector, Made);
    return forEachPattern(Attempt, [&](const TablePattern &Each) {
      if (Taken.contains(Each.Offset) ||
          !Prerequisites(Each).areMetBy(Selector))
        return;
      Taken.insert(Each.Offset);
      Made.Patterns.push_back(
          {static_cast<uint32_t>(Each.Offset), IsForSize, Maker.make(Each)});
    });
  };
  return errorToBool(withSelector(Target, Visit)) ? PatternTrees() : Made;
}

static Expected<PatternTrees> readInWorker(const TargetSpec &Target) {
  // A predicate that crashes may leave anything behind.
  auto Read = askCopies(
      1, [&](size_t) { return readTrees(Target); }, ReadingSeconds / 2);
  return std::move(Read.front()).value_or(PatternTrees());
}
static const Job ReadJob("pattern-trees", readInWorker);

Expected<PatternTrees> patternTrees(const TargetSpec &Target, Worker &Host) {
  return Host.run(ReadJob, Target, ReadingSeconds);
}

} // namespace iselfuzz
