#include "fuzzers/expressions/Enumeration.h"

namespace iselfuzz::irgen {

namespace {

/// What is still to be written of an expression.
struct Task {
  enum Kind : char {
    /// The result, which is an operation of any sort.
    Root,
    Operand,
    /// The first of two that commute.
    Commuting,
    /// Not the same node as the operand before.
    Distinct,
    /// Nor a new operation.
    DistinctLeaf,
    /// An operation has all of its operands.
    Complete,
  };
  Kind What;
  Sort Of;
};

} // namespace

/// All that the rest of an expression depends on.
struct Enumeration::Prefix {
  /// The next is the last.
  SmallVector<Task, 12> Tasks;
  /// The sorts of the complete nodes, sorted.
  SmallString<12> Available;
  unsigned OperationsLeft;

  void complete(Sort Of) {
    Available.insert(upper_bound(Available, char(Of)), char(Of));
  }
  bool isWhole() const { return Tasks.empty() && OperationsLeft == 0; }
  SmallString<48> key() const {
    SmallString<48> Key = Available.str();
    Key.push_back(static_cast<char>(OperationsLeft));
    for (Task Each : Tasks)
      Key.append({StringRef(reinterpret_cast<char *>(&Each), sizeof(Each))});
    return Key;
  }
};

/// Ways to do the next task that all leave the same to be done.
struct Enumeration::Move {
  enum Kind { Complete, NewVariable, EarlierNode, NewOperation } What;
  uint64_t Ways;
  Prefix After;
  const Signature *Begun = nullptr;
};

SmallVector<Enumeration::Move, 16>
Enumeration::movesFrom(const Prefix &Now) const {
  SmallVector<Move, 16> Moves;
  if (Now.Tasks.empty())
    return Moves;
  Prefix Rest = Now;
  auto [What, Of] = Rest.Tasks.pop_back_val();
  if (What == Task::Complete) {
    Moves.push_back({Move::Complete, 1, Rest});
    Moves.back().After.complete(Of);
    return Moves;
  }
  if (What != Task::Root) {
    Prefix Leaf = Rest;
    if (What == Task::Commuting)
      Leaf.Tasks.back().What = Task::DistinctLeaf;
    if (uint64_t Ways =
            Now.Available.count(char(Of)) - (What >= Task::Distinct))
      Moves.push_back({Move::EarlierNode, Ways, Leaf});
    Leaf.complete(Of);
    Moves.push_back({Move::NewVariable, 1, Leaf});
  }
  if (What == Task::DistinctLeaf || Rest.OperationsLeft-- == 0)
    return Moves;
  for (const Signature &Each : Signatures) {
    if (What != Task::Root && Each.Result != Of)
      continue;
    Moves.push_back({Move::NewOperation, Each.Members.size(), Rest, &Each});
    SmallVectorImpl<Task> &Tasks = Moves.back().After.Tasks;
    Tasks.push_back({Task::Complete, Each.Result});
    for (size_t Index = Each.Operands.size(); Index-- != 0;) {
      Task::Kind Kind = Each.Commutes ? Task::Commuting : Task::Operand;
      if (Index > 0 && Each.Operands[Index] == Each.Operands[Index - 1])
        Kind = Task::Distinct;
      Tasks.push_back({Kind, Sort(Each.Operands[Index])});
    }
  }
  return Moves;
}

uint64_t Enumeration::count(const Prefix &Now) {
  SmallString<48> Key = Now.key();
  if (auto Known = Completions.find(Key); Known != Completions.end())
    return Known->second;
  uint64_t Total = Now.isWhole();
  for (const Move &Next : movesFrom(Now))
    Total += Next.Ways * count(Next.After);
  return Completions[Key] = Total;
}

Enumeration::Enumeration(std::vector<Form> All, unsigned Operations)
    : Forms(std::move(All)), Operations(Operations) {
  for (const Form &Each : Forms) {
    Signature Own{Each.Result, "", Each.Commutes};
    for (Form::Operand Next : Each.Operands)
      if (!Next.Class)
        Own.Operands += char(Next.Of);
    auto Known = find_if(Signatures, [&](const Signature &Other) {
      return Other.Result == Own.Result && Other.Operands == Own.Operands &&
             Other.Commutes == Own.Commutes;
    });
    (Known == Signatures.end() ? Signatures.emplace_back(Own) : *Known)
        .Members.push_back(&Each);
  }
  Size = count({{{Task::Root, Sort::Integer}}, {}, Operations});
}

/// Number \p Way of the nodes of \p Made that \p Next may use again.
static unsigned earlierNode(const Expression &Made, const ExpressionNode &User,
                            Task Next, uint64_t Way) {
  for (auto [Index, Node] : enumerate(Made))
    if (Node.Of == Next.Of &&
        (Next.What < Task::Distinct || Index != User.Operands.back()) &&
        Way-- == 0)
      return Index;
  llvm_unreachable("the nodes were miscounted");
}

Expression Enumeration::operator[](uint64_t Index) const {
  Expression Made;
  // The operations that lack operands, above a holder for the root.
  Expression Open = {{Sort::Integer}};
  Prefix Now{{{Task::Root, Sort::Integer}}, {}, Operations};
  while (!Now.Tasks.empty()) {
    SmallVector<Move, 16> Moves = movesFrom(Now);
    const Move *Taken = find_if(Moves, [&](const Move &Next) {
      uint64_t Covered = Next.Ways * Completions.lookup(Next.After.key());
      return Index < Covered || (Index -= Covered, false);
    });
    uint64_t Way = Index % Taken->Ways;
    Index /= Taken->Ways;
    Task Next = Now.Tasks.back();
    if (Taken->What == Move::NewOperation) {
      Open.push_back({Taken->Begun->Result, Taken->Begun->Members[Way]});
    } else if (Taken->What == Move::EarlierNode) {
      Open.back().Operands.push_back(earlierNode(Made, Open.back(), Next, Way));
    } else {
      Made.push_back(Taken->What == Move::Complete ? Open.pop_back_val()
                                                   : ExpressionNode{Next.Of});
      Open.back().Operands.push_back(Made.size() - 1);
    }
    Now = Taken->After;
  }
  return Made;
}

uint64_t permute(uint64_t Index, uint64_t Size, uint64_t Key) {
  // A Feistel network on enough bits, applied until the result is in range.
  Key = Random::deriveSeed(Key, Index / Size);
  unsigned HalfBits = divideCeil(Log2_64_Ceil(Size), 2);
  uint64_t Mask = maskTrailingOnes<uint64_t>(HalfBits);
  Index %= Size;
  do {
    uint64_t High = Index >> HalfBits, Low = Index & Mask;
    for (unsigned Round = 0; Round != 4; ++Round)
      High = std::exchange(Low, (High ^ Random::deriveSeed(Key + Round, Low)) &
                                    Mask);
    Index = High << HalfBits | Low;
  } while (Index >= Size);
  return Index;
}

} // namespace iselfuzz::irgen
