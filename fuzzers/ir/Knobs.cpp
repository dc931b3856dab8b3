#include "fuzzers/ir/Knobs.h"

#include "target/profile/Repertoire.h"

namespace iselfuzz {

void IRKnobs::keepTo(const Repertoire &Allowed) {
  if (Allowed.hasEverything())
    return;
  Limits = &Allowed;
  if (!Allowed.hasVectors())
    Vector = 0;
  if (!Allowed.hasOperation("globals"))
    Global = 0;
  if (!Allowed.hasOperation("addrspacecast"))
    AddressSpaceCast = 0;
  UsesMemory &= Allowed.hasOperation("load") && Allowed.hasOperation("store");
  if (unsigned Most = Allowed.maxParameters()) {
    // One is kept for the pointer through which results are stored.
    MaxParameters = std::min(MaxParameters, Most - 1);
    StackParameters = 0;
  }
}

} // namespace iselfuzz
