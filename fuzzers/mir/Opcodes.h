// The generic opcodes that cases are made of, each with its type rule.

#pragma once

#include "fuzzers/mir/Body.h"

namespace iselfuzz {

/// An instruction in outline.
struct Shape {
  unsigned Opcode;
  /// The type of the first operand, or of the result if there is no operand.
  LLT Main;
  /// The second type, where the rule has one.
  LLT Other;
};

using TypeList = SmallVector<LLT, 12>;

/// Which types an opcode takes, and how to use it without undefined behaviour.
struct Rule {
  bool (*Accepts)(LLT Main);
  /// Every second type that is tried with \p Main, the most usual first. Null
  /// if there is only one type.
  TypeList (*Others)(const MIRTarget &Target, LLT Main);
  void (*Emit)(Body &Out, const Shape &Instr);
};

struct OpcodeInfo {
  unsigned Opcode;
  StringLiteral Name;
  const Rule &Typing;
  double Weight;
  /// The first of LLVM 16, 19 and 22 that has it in this form.
  unsigned Since = 16;

  /// The second types for \p Main: none if it is refused, and one invalid type
  /// if the rule has no second.
  TypeList othersFor(const MIRTarget &Target, LLT Main) const;
};

ArrayRef<OpcodeInfo> opcodeTable();

/// The row of \p Name, such as "G_ADD", or null.
const OpcodeInfo *findOpcode(StringRef Name);

} // namespace iselfuzz
