// Tells which basic blocks this process runs. It patches the process's own
// code, so it is for workers, which have one thread.

#pragma once

#include "target/coverage/Coverage.h"

namespace iselfuzz {

/// Arms each site that is not retired, in the BlockTables at \p TablePaths.
/// Only the first call for a table costs much. A breakpoint fires once, and
/// stays out until the next call.
Error armBlockProbes(ArrayRef<std::string> TablePaths);

/// The blocks that ran since armBlockProbes and are not retired.
Coverage firedBlockProbes();

/// For a caller that has just installed a handler of SIGTRAP, and puts the old
/// one back afterwards. During \p Body it gets only traps that are no probe's.
void withProbesCaughtFirst(function_ref<void()> Body);

} // namespace iselfuzz
