// What the registers of a MIR case hold on its failing input.

#pragma once

#include "oracles/interp/Interpreter.h"
#include "triage/reduce/mir/MIRCase.h"

namespace iselfuzz {

struct MIRRun {
  /// The lanes that each register had last, by the numbers that the parser
  /// gives. Empty if there is no failing input.
  DenseMap<Register, SmallVector<APInt, 1>> Registers{0};
  /// Those of the input.
  std::vector<Buffer> Buffers;
};

/// Remembers its last answer, since many edits start from one case.
const MIRRun &probe(const MIRSource &Source);

} // namespace iselfuzz
