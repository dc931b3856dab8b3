// What an operation does to one lane of each operand.

#pragma once

#include "oracles/interp/RunState.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/FloatingPointMode.h"
#include "llvm/IR/FMF.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Intrinsics.h"

namespace iselfuzz::interp {

/// Numbers the intrinsics after the instructions' opcodes.
constexpr unsigned intrinsic(Intrinsic::ID ID) {
  return Instruction::OtherOpsEnd + ID;
}

/// All that a lane of the result depends on, but for the operands.
struct ScalarOp {
  /// An instruction's opcode, or intrinsic(ID).
  unsigned Code = 0;
  /// The result's width.
  unsigned Width = 0;
  /// Which member of the result, if that is a struct.
  unsigned Member = 0;
  CmpInst::Predicate Predicate = CmpInst::BAD_ICMP_PREDICATE;
  bool NSW = false, NUW = false, Exact = false, Disjoint = false;
  bool NonNeg = false, SameSign = false;

  FastMathFlags FastMath = {};
  bool MayFlushDenormals = false, MayInvertQuietBit = false;
  /// Dynamic if it is not known how, or at what precision, results are rounded.
  RoundingMode Rounding = RoundingMode::NearestTiesToEven;
  /// The formats of the first operand and of the result. Null for integers.
  const fltSemantics *From = nullptr, *To = nullptr;
};

/// An operation with its operands, none of which is poison.
struct ScalarCall : ScalarOp {
  ArrayRef<Lane> Args;
  RunState &Run;

  const APInt &operator[](unsigned Index) const { return Args[Index].Bits; }
  APFloat number(unsigned Index) const { return {*From, Args[Index].Bits}; }
  Lane poison() const { return Lane::poison(Width); }
  Lane perhapsPoison() const { return Run.perhapsPoison(Width); }
  Lane unspecified() const { return Lane::unspecified(Width); }
};

bool isIntegerOp(unsigned Code);
bool isFloatOp(unsigned Code);

/// These take any lanes, poison included, and ignore provenance.
Lane applyInteger(const ScalarOp &Op, ArrayRef<Lane> Args, RunState &Run);
Lane applyFloat(const ScalarOp &Op, ArrayRef<Lane> Args, RunState &Run);

/// The part of applyInteger for operands with many unspecified bits.
Lane applyToUnspecified(const ScalarCall &C);

/// A lane that allows all that \p A or \p B does.
Lane either(const Lane &A, const Lane &B, RunState &Run);
Lane selectLane(const Lane &Condition, const Lane &IfTrue, const Lane &IfFalse,
                RunState &Run);

/// The values that an operand may have, each of them exact.
using Choices = SmallVector<Lane, 2>;
/// Empty if there are too many to try.
Choices choicesOf(const Lane &Operand);
/// A lane that allows what \p Meaning gives for each pick of operands.
Lane tryEach(const ScalarOp &Op, ArrayRef<Choices> Operands, RunState &Run,
             function_ref<Lane(const ScalarCall &)> Meaning);

/// \p Value, or poison if it is in one of the \p Excluded classes.
Lane excludeClasses(Lane Value, const fltSemantics &Format,
                    FPClassTest Excluded, RunState &Run);
/// What nnan, ninf and nsz make of an operand or a result.
Lane applyFastMath(Lane Value, const fltSemantics &Format, FastMathFlags Flags,
                   RunState &Run);
Lane anyNaN(const fltSemantics &Format);
/// At least the classes that \p Value may be in.
FPClassTest possibleClasses(const Lane &Value, const fltSemantics &Format);

} // namespace iselfuzz::interp
