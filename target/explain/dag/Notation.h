// Writes nodes and patterns alike, so that they can be read side by side.

#pragma once

#include "target/explain/dag/MatcherTable.h"

#include "llvm/CodeGen/SelectionDAGNodes.h"

namespace iselfuzz {

/// As SelectionDAG's dumps spell it.
std::string typeText(int64_t SimpleType);

/// What \p Check wants its node to be, such as "FrameIndex", "-1" or "setlt".
/// Empty if it asks something else.
std::string wantedText(const PatternCheck &Check, SelectionDAG &DAG);

/// \p Value without its operands or type, such as "add" or "Constant<5>".
std::string nameText(SDValue Value, const SelectionDAG &DAG);

/// The types of all of \p Node's results, such as "i32,ch".
std::string resultsText(const SDNode &Node);

/// Such as "(add:i32 CopyFromReg:i32, Constant<5>:i32)", \p Depth levels deep.
std::string treeText(SDValue Value, const SelectionDAG &DAG, unsigned Depth);

/// Such as "(add:i32 ?, Constant{predicate 3}) -> ADDI".
std::string patternText(const TablePattern &Pattern, SelectionDAG &DAG);

/// The node or the intrinsic at the root of \p Pattern.
std::string rootText(const TablePattern &Pattern, SelectionDAG &DAG);

} // namespace iselfuzz
