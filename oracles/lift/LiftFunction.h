// Turns a generic machine function into an IR function with the same meaning.

#pragma once

#include "oracles/lift/BitBuilder.h"

#include "llvm/CodeGen/Register.h"

namespace llvm {
class MachineFunction;
class MachineInstr;
} // namespace llvm

namespace iselfuzz {

class Boundary;

/// Each side of a comparison gets the benefit of the doubt.
enum class Side {
  /// What must be refined. A doubtful result is poison.
  Source,
  /// What a pass made. It may shift too far, divide by zero or read past an
  /// object where it then discards the result, so those give open bits.
  Compiled,
};

struct LiftOptions {
  Side Role = Side::Source;
  Filler Fill = Filler::Unspecified;
  /// Whether nsw, nnan and the like make poison, and what is unclear gets the
  /// filler.
  bool HonoursFlags = true;
  /// If set, is given each result of each instruction, and may add IR.
  function_ref<void(BitBuilder &, const MachineInstr &, Register, Value *)>
      OnResult = {};
};

/// How an obstacle ends if an operation's types break LLVM's own rules.
inline constexpr StringLiteral IllTyped = "with types that it cannot have";

struct LiftResult {
  /// Valid and unnamed. Null if there is an obstacle.
  Function *Lifted = nullptr;
  /// The opcode that the lifter does not know, or a few words.
  std::string Obstacle;
  /// Whether another filler would give another function.
  bool UsedFiller = false;
};

/// Adds the meaning of \p MF to \p Into, a copy of its module. \p Edge says
/// where the arguments and results are.
LiftResult liftFunction(const MachineFunction &MF, const Boundary &Edge,
                        Module &Into, const LiftOptions &Options = {});

} // namespace iselfuzz
