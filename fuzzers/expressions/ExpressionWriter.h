// Turns enumerated expressions into IR, side by side in one function.

#pragma once

#include "fuzzers/expressions/Enumeration.h"
#include "fuzzers/ir/ResultArea.h"

#include <map>

namespace iselfuzz::irgen {

class ExpressionWriter {
public:
  /// \p Base is the type of Sort::Integer. Sort::Wide has \p Ratio times its
  /// width.
  ExpressionWriter(Draft &D, Type *Base, unsigned Ratio);

  /// Draws the constants, predicates and flags of \p Chosen, and builds it. Its
  /// result is stored, decides a branch or goes into the next expression. The
  /// last is left to the draft.
  /// False if the profile leaves any of it out.
  bool write(const Expression &Chosen, bool IsLast);

private:
  /// The choices that hold throughout one expression.
  struct Manner {
    /// Whether no input may make it poison.
    bool IsSafe;
    /// How a wide variable is made of a narrow one, if it is.
    std::optional<Instruction::CastOps> Extension;
    /// The parameter of each sort that the next variable takes.
    unsigned NextParameter;
    bool HasCarried = false;
  };

  Type *typeOf(Sort Wanted) const { return Types.at(Wanted); }
  Value *variable(Sort Wanted, Manner &How);
  Value *build(const Expression &Chosen, Manner How);
  Value *withKnownBits(Value *Variable, RelatedConstants &Constants);
  void probe(Value *Result, RelatedConstants &Constants);
  void branchOn(Value *Condition);

  Draft &D;
  ResultArea Results;
  std::map<Sort, Type *> Types;
  /// The result before, if it is to be a variable of this expression.
  Value *Carried = nullptr;
  /// The expressions share a few parameters of each type.
  SmallDenseMap<std::pair<Type *, unsigned>, Value *, 8> Parameters;
};

} // namespace iselfuzz::irgen
