// What the registers of a MIR case hold on its failing input.

#pragma once

#include "triage/signature/FailingCase.h"

#include "llvm/ADT/StringMap.h"

namespace iselfuzz {

struct MIRRun {
  /// The lanes that each register had last. Empty if there is no failing input.
  StringMap<SmallVector<APInt, 1>> Registers;
  /// Those of the input.
  std::vector<Buffer> Buffers;
};

/// Remembers its last answer, since many edits start from one case.
class MIRProbe {
public:
  const MIRRun &run(const FailingCase &Failing, Judge &Oracle);

private:
  std::string Question;
  MIRRun Answer;
};

} // namespace iselfuzz
