// What the catalogue's type rules mean for generic opcodes: which types they
// take, and how to use them without undefined behaviour.

#pragma once

#include "fuzzers/mir/Body.h"
#include "target/ops/Operation.h"

namespace iselfuzz {

/// An instruction without its operands.
struct TypedOpcode {
  unsigned Opcode;
  /// The type of the first operand, or of the result if there is no operand.
  LLT Main;
  /// The second type, where the rule has one.
  LLT Other;
};

using TypeList = SmallVector<LLT, 12>;

// These take only genericOperations().

bool acceptsType(const Operation &Op, LLT Main);
/// The second types that are tried with \p Main and that the profile allows,
/// the most usual first: none if \p Main is refused, and one invalid type if
/// the rule has no second.
TypeList secondTypes(const Operation &Op, const MIRTarget &Target, LLT Main);
void emitInstruction(Body &Out, const TypedOpcode &I);

/// The flags that \p Opcode may be given, each of which can only make poison.
SmallVector<uint32_t, 2> flagsFor(unsigned Opcode, unsigned LLVMVersion);

namespace rules {

struct Rule {
  TypeRule Name;
  bool (*Accepts)(LLT Main);
  /// Null if there is only one type.
  TypeList (*Others)(const MIRTarget &Target, LLT Main);
  void (*Emit)(Body &Out, const TypedOpcode &I);
};

ArrayRef<Rule> arithmeticRules();
ArrayRef<Rule> artifactRules();
ArrayRef<Rule> controlRules();
ArrayRef<Rule> memoryRules();

inline bool anyType(LLT) { return true; }
inline bool isInteger(LLT Ty) { return !Ty.isPointerOrPointerVector(); }
inline bool isScalar(LLT Ty) { return Ty.isScalar(); }
inline bool isVector(LLT Ty) { return Ty.isVector(); }
inline bool isPointer(LLT Ty) { return Ty.isPointerOrPointerVector(); }
/// For the opcodes that have no type to choose.
inline bool isS32(LLT Ty) { return Ty == LLT::scalar(32); }

/// The lanes of \p Ty at each of \p Widths that lies in [Least, Most].
TypeList atWidths(LLT Ty, ArrayRef<unsigned> Widths, unsigned Least = 1,
                  unsigned Most = MaxTypeBits);

MachineInstrBuilder build(Body &Out, unsigned Opcode, ArrayRef<DstOp> Results,
                          ArrayRef<SrcOp> Operands, unsigned Flags = 0);
/// Builds an instruction, and hands all of its results to \p Out.
MachineInstrBuilder emit(Body &Out, unsigned Opcode, ArrayRef<DstOp> Results,
                         ArrayRef<SrcOp> Operands, unsigned Flags = 0);

/// What a result or an operand is. A piece is of the main type, and only moved.
/// Booleans are one bit wide: what a wider one holds is up to the target.
enum class Role { Main, Other, Lane, Boolean, Piece, LaneIndex };
LLT typeFor(Role Which, const TypedOpcode &I);
Register operandFor(Role Which, Body &Out, const TypedOpcode &I);

/// For the opcodes that need no more care than this.
template <Role Result, Role... Operands>
void plain(Body &Out, const TypedOpcode &I) {
  emit(Out, I.Opcode, {typeFor(Result, I)}, {operandFor(Operands, Out, I)...});
}

} // namespace rules
} // namespace iselfuzz
