// What one pattern asks of the types of its nodes, and whether that can be met.

#pragma once

#include "target/patterns/ValueTypes.h"

namespace iselfuzz {

struct TypeFault {
  enum Kind : uint8_t {
    /// No types at all will do.
    Contradiction,
    /// Only those will do that no register class holds.
    Unheld,
  };
  Kind What;
  /// As the pattern spells it.
  std::string Node;
  /// A sentence.
  std::string Reason;
};

class TypeProblem {
public:
  using ValueId = unsigned;

  /// A result of a node.
  struct Value {
    Term Source;
    /// It may be an immediate or the like, whose type need not be legal.
    bool MayBeConstant = false;
    /// One of LLVM's own operations makes or takes it, so the type legalizer
    /// has been there.
    bool IsLegalized = false;
  };

  explicit TypeProblem(const ValueTypes &Types) : Types(Types) {}

  ValueId add(Term Source, bool MayBeConstant = false);
  /// \p Asker is what a reason blames, such as "add".
  void require(ValueId Subject, const TypeSet &Allowed, StringRef Asker);
  void require(ValueId Subject, Relation How, ValueId Other, StringRef Asker);

  std::optional<TypeFault> solve() const;

  std::vector<Value> Values;

private:
  struct Bound {
    ValueId Subject;
    TypeSet Allowed;
    StringRef Asker;
  };
  struct Link {
    ValueId Subject, Other;
    Relation How;
    StringRef Asker;
  };
  std::optional<TypeFault> followLinks(std::vector<TypeSet> &Sets) const;

  const ValueTypes &Types;
  std::vector<Bound> Bounds;
  std::vector<Link> Links;
};

} // namespace iselfuzz
