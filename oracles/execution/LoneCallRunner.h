// Gives modules their surroundings: stand-ins, and a machine for lone calls.

#pragma once

#include "oracles/execution/GlueCompiler.h"
#include "oracles/execution/Runners.h"
#include "oracles/interp/Surroundings.h"

namespace iselfuzz {

/// One thread owns it. It must outlive the surroundings that it gives.
class LoneCallRunner {
public:
  explicit LoneCallRunner(Compiler &Tools) : Glue(Tools), Machines(Tools) {}

  /// Null if code for \p Target is not run. Both must outlive the result.
  std::unique_ptr<Surroundings> surround(const Module &M,
                                         const TargetSpec &Target);

private:
  class ForModule;

  /// What a runner has loaded.
  struct Image {
    /// Tells apart each set of objects that was ever to be loaded.
    uint64_t Serial = 0;
    StringMap<uint64_t> Symbols;
  };

  GlueCompiler Glue;
  Runners Machines;
  std::map<const Runner *, Image> Images;
  uint64_t Serials = 0;
};

} // namespace iselfuzz
