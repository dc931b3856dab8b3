// Compiles small modules only as far as selection, to see what SelectionDAG
// makes of them. That costs a small part of what judging one does.

#pragma once

#include "support/Worker.h"
#include "target/coverage/Coverage.h"
#include "target/patterns/DAGTree.h"
#include "target/profile/TargetSpec.h"

namespace iselfuzz {

/// What each of \p Modules reaches of \p Kind, or nothing if it fails.
Expected<std::vector<std::optional<Coverage>>>
tryModules(ArrayRef<std::string> Modules, FeatureKind Kind,
           const TargetSpec &Target, Worker &Host);

/// A probe is a few instructions among others in one block. It takes each
/// parameter from a volatile load at an address of its own, and stores its
/// result likewise. Those accesses outlast all lowering.
struct ProbeSlot {
  static constexpr unsigned Result = 15;
  unsigned Probe = 0, Slot = 0;

  uint64_t address() const { return (Probe * (Result + 1) + Slot + 1) * 16; }
};

/// The nodes of one probe, as selection would have got them.
struct Lowering {
  DAGTree Nodes;
  std::optional<uint16_t> Result;
};

/// For each of \p Modules its probes by number, or nothing if it fails.
Expected<std::vector<std::optional<std::vector<Lowering>>>>
lowerProbes(ArrayRef<std::string> Modules, const TargetSpec &Target,
            Worker &Host);

} // namespace iselfuzz
