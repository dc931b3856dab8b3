#include "target/explain/Guard.h"

#include "target/coverage/BlockProbes.h"

#include "llvm/Support/CrashRecoveryContext.h"

namespace iselfuzz {

void runGuarded(function_ref<void()> Body) {
  auto Run = [&] { CrashRecoveryContext().RunSafely(Body); };
  if (CrashRecoveryContext::GetCurrent())
    return Run();
  CrashRecoveryContext::Enable();
  // It would take a probe's breakpoint for a crash.
  withProbesCaughtFirst(Run);
  // Its signal handlers would change the stack of a later crash.
  CrashRecoveryContext::Disable();
}

} // namespace iselfuzz
