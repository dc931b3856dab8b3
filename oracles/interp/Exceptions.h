// The floating-point exceptions that a strictfp function raises.

#pragma once

#include "oracles/interp/Interpreter.h"

#include "llvm/ADT/APFloat.h"

namespace llvm {
class ConstrainedFPIntrinsic;
} // namespace llvm

namespace iselfuzz {

/// A caller leaves each exception's flag in a byte of this name, which is then
/// compared like any global. They are in the order of APFloat::opStatus.
inline constexpr StringLiteral ExceptionNames[] = {
    "iselfuzz_raised_invalid", "iselfuzz_raised_divbyzero",
    "iselfuzz_raised_overflow", "iselfuzz_raised_underflow",
    "iselfuzz_raised_inexact"};

/// Whether the LangRef says which exceptions a call of \p F raises, and the
/// target can tell: all its arithmetic is fpexcept.strict, and done in
/// hardware.
bool raisesKnownExceptions(const Function &F, const TargetSemantics &Semantics);

namespace interp {

class RaisedExceptions {
public:
  /// \p Code is the operation that \p Site constrains.
  void note(const ConstrainedFPIntrinsic &Site, unsigned Code,
            ArrayRef<RefValue> Args, RoundingMode Rounding);
  void addTo(RefOutcome &Outcome) const;

private:
  /// Sets of APFloat::opStatus. Backends raise inexact of their own accord, and
  /// machines differ on what underflows.
  unsigned Surely = 0, Perhaps = APFloat::opInexact | APFloat::opUnderflow;
};

} // namespace interp
} // namespace iselfuzz
