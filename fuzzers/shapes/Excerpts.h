// Cuts the few instructions that make a combine fire out of a larger program.

#pragma once

#include "fuzzers/Generator.h"
#include "target/coverage/Coverage.h"

namespace iselfuzz {

/// A program with no more instructions than this is a shape as it stands.
inline constexpr unsigned MaxShapeSize = 7;

/// An IR case, and the rewrites in it whose shapes are not known.
struct ShapeSource {
  std::shared_ptr<const TestCase> Case;
  Coverage Wanted;
};

/// Small programs that make the wanted rewrites, as far as any are found. Each
/// is one value of the source, with some of what computes it.
Expected<std::vector<Program>>
cutShapes(const ShapeSource &Source, const TargetSpec &Target, Worker &Host);

} // namespace iselfuzz
