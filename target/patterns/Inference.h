// Works out the types of a pattern's nodes from the target's records.

#pragma once

#include "target/patterns/TypeProblem.h"

namespace iselfuzz {

/// The dag that \p Def matches, if it is a pattern or an instruction with one.
Term sourceOf(Record Def);

struct Inference {
  /// It uses null_frag or the like, which is how a pattern is switched off.
  bool IsOff = false;
  /// Only if each alternative of its fragments has one. Where the records leave
  /// a doubt, there is none.
  std::optional<TypeFault> Fault;
};

Inference inferTypes(Record Def, const Records &All, ValueTypes &Types);

} // namespace iselfuzz
