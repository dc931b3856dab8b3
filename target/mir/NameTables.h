// LLVM's MIR parser makes tables of all of a target's opcodes and registers for
// each file. On amdgcn that takes longer than compiling a small function.

#pragma once

#include "llvm/TargetParser/Triple.h"

namespace iselfuzz {

/// While one lives, this thread's parsers use the tables that earlier ones made
/// for \p Arch, and leave theirs to later ones.
class KeptNameTables {
public:
  explicit KeptNameTables(llvm::Triple::ArchType Arch);
  KeptNameTables(const KeptNameTables &) = delete;
  KeptNameTables &operator=(const KeptNameTables &) = delete;
  ~KeptNameTables();
};

} // namespace iselfuzz
