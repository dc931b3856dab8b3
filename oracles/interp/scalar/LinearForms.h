// Relations between integers whose values are not known. Each such lane may be
// a sum of multiples of unknowns and a constant, so that what cancels is exact:
// two uses of one freeze, or the lanes of a partial reduction.

#pragma once

#include "oracles/interp/scalar/Scalar.h"

#include <map>

namespace iselfuzz::interp {

class LinearForms {
public:
  explicit LinearForms(RunState &Run) : Run(Run) {}

  /// \p Value, which has one value though not all its bits are known.
  Lane unknown(Lane Value);

  /// \p Result, which \p Op gives for \p Args bit by bit, with what their forms
  /// add to it.
  Lane refine(const ScalarOp &Op, ArrayRef<Lane> Args, Lane Result);

private:
  /// The factor of each unknown by its number. Number 0 stands for 1.
  using Form = std::map<uint32_t, APInt>;

  Form formOf(const Lane &Value) const;
  Lane laneOf(Form Sum, Lane ByBits);

  RunState &Run;
  /// Lane::Form counts these from 1.
  std::vector<Form> Forms;
};

} // namespace iselfuzz::interp
