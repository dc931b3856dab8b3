// Keeps our own handling of a user's file from passing for the compiler's
// failure.

#pragma once

#include "oracles/core/Judgement.h"
#include "target/compile/Compiler.h"

#include <map>

namespace iselfuzz {

/// A file as the user wrote it: not isolated, lifted or reworded.
class WholeFile {
public:
  WholeFile(const TestCase &Text, const TargetSpec &Target, Compiler &Compile)
      : Text(Text), Target(Target), Compile(Compile) {}

  /// Makes \p Seen, which is about a function of the file, inconclusive if it
  /// is a failure to compile that the file itself does not have.
  Error confirm(Judgement &Seen, Selector Which, unsigned OptLevel);

private:
  const TestCase &Text;
  const TargetSpec &Target;
  Compiler &Compile;
  std::map<std::pair<Selector, unsigned>, bool> Fails;
};

} // namespace iselfuzz
