// What reducing MIR must ask of the target's own code, in a worker.

#pragma once

#include "support/Worker.h"
#include "target/TestCase.h"
#include "target/profile/TargetSpec.h"
#include "triage/reduce/mir/MIRText.h"

namespace iselfuzz {

/// The calling convention around a function's body.
struct MIRFrame {
  /// From physical registers to the parameters, and from the results to the
  /// end.
  std::vector<MIRInstruction> Entry, Exit;
  /// The `fixedStack` key that Entry needs, or "".
  std::string StackArguments;
};

/// How the function \p Name of the module \p IR receives the registers
/// \p Parameters and returns \p Results. Nothing if that takes more memory
/// than the arguments' slots, or if the target cannot do it.
std::optional<MIRFrame> lowerFrame(StringRef IR, StringRef Name,
                                   ArrayRef<std::string> Parameters,
                                   ArrayRef<std::string> Results,
                                   const TargetSpec &Target, Worker &Host);

/// The opcodes of \p Case that are lifted to one of \p Operations, which are
/// named as in shapeOf.
std::vector<std::string> opcodesLiftedTo(ArrayRef<StringRef> Operations,
                                         const TestCase &Case,
                                         const TargetSpec &Target,
                                         Worker &Host);

} // namespace iselfuzz
