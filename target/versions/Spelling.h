// IR and MIR as one version of LLVM spells them, made from the text of another.

#pragma once

#include "support/LLVM.h"
#include "target/TestCase.h"

#include "llvm/Config/llvm-config.h"

#include <string>

namespace iselfuzz {

/// \p Text as LLVM \p Version reads it, line for line. An attribute or a flag
/// is dropped if that version or the linked one lacks it, so that the compiler
/// is promised no more than the reference knows of. What has no spelling there
/// is left for the parser to refuse.
std::string respell(CaseKind Kind, StringRef Text,
                    unsigned Version = LLVM_VERSION_MAJOR);

/// What LLVM \p Version calls the generic opcode that any version calls \p
/// Name.
StringRef opcodeNameIn(unsigned Version, StringRef Name);

/// The name under which an opcode is stored, whichever version is linked.
inline StringRef storedOpcodeName(StringRef Name) {
  return opcodeNameIn(0, Name);
}

} // namespace iselfuzz
