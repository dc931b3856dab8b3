// Reads MIR text. The parser calls target code and aborts on MIR that the
// verifier rejects, so all of this belongs in a worker.

#pragma once

#include "target/profile/TargetSpec.h"

#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/Module.h"

namespace iselfuzz {

/// The stack dump of a worker that died while it read a case holds this.
inline constexpr StringLiteral ReadingCaseNote = "Reading the case";

/// Parses \p Text into \p MMI, and returns the IR module that its functions
/// belong to. The triple and data layout are those of MMI's target machine. An
/// error has the line, the column and the cause.
Expected<std::unique_ptr<Module>>
parseMIRInto(StringRef Text, LLVMContext &Context, MachineModuleInfo &MMI);

/// MIR with all that it needs to live.
class ParsedMIR {
public:
  static Expected<std::unique_ptr<ParsedMIR>> parse(StringRef Text,
                                                    const TargetSpec &Target);

  LLVMContext Context;
  std::unique_ptr<Module> IR;
  std::unique_ptr<MachineModuleInfo> MMI;
  /// In the order of the IR module.
  std::vector<MachineFunction *> Functions;
};

} // namespace iselfuzz
