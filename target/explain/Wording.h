// Puts instructions, nodes and the legalizers' answers into words.

#pragma once

#include "support/LLVM.h"

namespace llvm {
class MachineInstr;
class ModuleSlotTracker;
class SDNode;
class SelectionDAG;
struct LegalizeActionStep;
} // namespace llvm

namespace iselfuzz {

/// \p Text without line breaks, and with its middle left out if it is long.
std::string oneLine(StringRef Text);

/// \p MI as one line of MIR. \p Slots must have its function.
std::string instructionText(const MachineInstr &MI, ModuleSlotTracker &Slots);

/// The query for generic instruction \p MI and the rules' answer \p Rule, such
/// as "G_ADD {s24}: WidenScalar type 0 to s32".
std::string ruleText(const MachineInstr &MI, const LegalizeActionStep &Rule);

/// A sentence on whose fault it is if the legalizer fails on \p MI, for which
/// the rules answer \p Rule.
std::string refusalText(const MachineInstr &MI, const LegalizeActionStep &Rule);

/// If the rules would take \p MI's two types the other way round, which they
/// answer with \p Rule as they are, a sentence on that. Otherwise "".
std::string exchangedText(const MachineInstr &MI,
                          const LegalizeActionStep &Rule);

/// An indented line for each register and memory operand of \p MI: its type,
/// address space, bank or class, and what defines it.
std::string operandsText(const MachineInstr &MI);

/// Lines on \p Node: its types, its operands, its memory, and the action that
/// the target's lowering has for it.
std::string nodeText(const SDNode &Node, const SelectionDAG &DAG);

} // namespace iselfuzz
