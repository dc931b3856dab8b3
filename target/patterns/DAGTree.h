// A piece of a SelectionDAG as a plain value: either what a pattern asks for,
// or what some IR was seen to become.

#pragma once

#include "support/LLVM.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/CodeGenTypes/MachineValueType.h"

#include <vector>

namespace iselfuzz {

struct TreeNode {
  enum Kind : uint8_t {
    /// A pattern takes any node here.
    Open,
    Operation,
    /// These three hold Value.
    Integer,
    CondCode,
    TypeOperand,
    AllOnes,
    AllZeros,
    /// It stands for the IR's parameter number Value.
    Parameter,
  };
  Kind What = Open;
  /// Whether one of the backend's complex patterns must accept it.
  bool IsComplex = false;
  /// A table leaves out each type that follows from the others.
  MVT::SimpleValueType Type = MVT::INVALID_SIMPLE_VALUE_TYPE;
  /// The node that it must be too, or 0.
  uint16_t SameAs = 0;
  /// The row of PatternTrees::Choices that the backend accepts here.
  uint16_t Choices = 0;
  unsigned Opcode = 0;
  int64_t Value = 0;
  /// Indices into the tree. A pattern has an open node for a chain.
  SmallVector<uint16_t, 4> Operands = {};

  bool is(unsigned Wanted) const {
    return What == Operation && Opcode == Wanted;
  }
  bool hasType() const { return Type != MVT::INVALID_SIMPLE_VALUE_TYPE; }
};

/// A pattern's root comes first.
using DAGTree = std::vector<TreeNode>;

} // namespace iselfuzz
