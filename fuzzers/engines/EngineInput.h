// An engine's input: a case, under a comment that says how to compile it, such
// as "; iselfuzz: --target=x86_64:avx2 -O1". So the engine explores feature
// sets and levels, and an input alone is enough to reproduce a finding.

#pragma once

#include "fuzzers/engines/EnginePlan.h"

namespace iselfuzz {

/// The longest input that is made or judged.
inline constexpr size_t MaxInputBytes = 32 << 10;

struct EngineInput {
  /// Without the comment. It need not be valid.
  TestCase Case;
  /// One of the plan's.
  const TargetSpec *Target = nullptr;
  unsigned OptLevel = 2;

  /// Takes any bytes. The plan's defaults stand in for flags that are missing,
  /// and for those that the plan rules out.
  static EngineInput parse(StringRef Bytes, const EnginePlan &Plan);

  /// The comment, with its line feed.
  std::string header() const;
  std::string bytes() const { return header() + Case.Text; }
};

} // namespace iselfuzz
