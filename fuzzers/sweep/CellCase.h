// The sweep's grid, and the case that stands for each cell of it.

#pragma once

#include "support/Worker.h"
#include "target/TestCase.h"
#include "target/profile/TargetSpec.h"

namespace iselfuzz {

/// One opcode on one or two types, such as "G_ZEXT", "s24" and "s64".
struct CellKey {
  std::string Opcode;
  /// The type of the first operand, which is the cell's column.
  std::string Type;
  /// The second type, if the opcode has one.
  std::string OtherType;

  /// Such as "G_ZEXT s24, s64".
  std::string label() const;
  auto operator<=>(const CellKey &) const = default;
};

struct Grid {
  /// The columns.
  std::vector<std::string> Types;
  /// Row by row.
  std::vector<CellKey> Cells;
};

/// The grid of \p Opcodes, or of every opcode if there are none. An opcode that
/// is not generated is an error.
Expected<Grid> planGrid(const TargetSpec &Spec, ArrayRef<std::string> Opcodes);

/// How a cell's operands are made and its results are taken apart.
enum class Scaffold {
  /// Regular types are loaded and stored whole, and odd ones in pieces.
  Usual,
  /// All in pieces.
  Pieces,
  /// Through bitcasts, shifts or wider types.
  Roundabout,
  /// All whole, where a type has a layout in memory.
  Whole,
};

struct CellCase {
  TestCase Case;
  /// The same with the instruction left out.
  TestCase Control;
  /// Whether the legalizer's rules call the instruction legal.
  bool IsLegal = false;
  /// Whether they reject it, and no combine can take it away.
  bool IsUnsupported = false;
};

/// \p Cell must come from planGrid.
Expected<CellCase> buildCell(const TargetSpec &Spec, const CellKey &Cell,
                             Scaffold Way, Worker &Host);

} // namespace iselfuzz
