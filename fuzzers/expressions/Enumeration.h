// Numbers all expressions of one size, so that any of them can be made at once.

#pragma once

#include "fuzzers/expressions/Alphabets.h"

#include "llvm/ADT/StringMap.h"

namespace iselfuzz::irgen {

/// A variable, or an operation on earlier nodes.
struct ExpressionNode {
  Sort Of;
  /// Null for a variable.
  const Form *Operation = nullptr;
  /// One for each operand that is not a constant.
  SmallVector<unsigned, 3> Operands = {};
};

/// The last node is the result, and each other one has a use or more.
using Expression = SmallVector<ExpressionNode, 8>;

/// An expression is written from its root down. Each operand is a new
/// operation, a new variable, or a node that is already complete. So no two
/// differ only in the names of their variables. Left out are a node that is two
/// neighbouring operands, and an operand of a commutative operation that is a
/// new operation where the one before it is not.
class Enumeration {
public:
  /// Those with exactly \p Operations of \p Forms.
  Enumeration(std::vector<Form> Forms, unsigned Operations);
  Enumeration(const Enumeration &) = delete;

  uint64_t size() const { return Size; }
  Expression operator[](uint64_t Index) const;

private:
  /// Forms that take and give the same sorts, which are counted together.
  struct Signature {
    Sort Result;
    std::string Operands;
    bool Commutes;
    std::vector<const Form *> Members = {};
  };
  struct Prefix;
  struct Move;

  SmallVector<Move, 16> movesFrom(const Prefix &Now) const;
  uint64_t count(const Prefix &Now);

  const std::vector<Form> Forms;
  const unsigned Operations;
  std::vector<Signature> Signatures;
  /// In how many ways each Prefix can be completed.
  StringMap<uint64_t> Completions;
  uint64_t Size = 0;
};

/// A bijection of [0, \p Size) that \p Key picks. An \p Index past the end goes
/// on in another one.
uint64_t permute(uint64_t Index, uint64_t Size, uint64_t Key);

} // namespace iselfuzz::irgen
