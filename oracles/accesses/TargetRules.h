// What memory operands do not say of some targets' accesses.

#pragma once

#include "support/LLVM.h"

#include "llvm/Support/AtomicOrdering.h"

namespace llvm {
class MachineInstr;
class MachineMemOperand;
class Triple;
} // namespace llvm

namespace iselfuzz {

/// The strongest ordering that \p MI may give the access \p Memory. Its opcode
/// may be known to give less than the operand claims, or more.
AtomicOrdering orderingOf(const MachineInstr &MI,
                          const MachineMemOperand &Memory);

/// Whether each thread has its own memory in the address space \p Space.
bool isThreadPrivate(const Triple &Machine, unsigned Space);

/// Whether a thread may pass through blocks that it does not execute.
bool masksBranches(const Triple &Machine);

/// Whether the edges between blocks are still the control flow in final code.
bool keepsControlFlowGraph(const Triple &Machine);

} // namespace iselfuzz
