#include "support/Breakdown.h"

#include "llvm/ADT/STLExtras.h"

#include <csignal>
#include <mutex>

namespace iselfuzz {

static std::mutex Lock;
static std::string FirstCause;

Error breakDown(const Twine &Cause) {
  std::lock_guard Guard(Lock);
  if (!childrenAbandoned())
    FirstCause = Cause.str();
  abandonChildren();
  return createStringError(FirstCause.empty() ? Cause.str() : FirstCause);
}

Error checkForBreakdown() {
  if (!childrenAbandoned())
    return Error::success();
  std::lock_guard Guard(Lock);
  return FirstCause.empty() ? Error::success() : createStringError(FirstCause);
}

Error checkNotKilled(const Twine &Who, const ProcessEnd &End) {
  // A shell tells of its command's signal by an exit status.
  constexpr int ShellSignalBase = 128;
  int Signal = End.Signal ? End.Signal : End.ExitCode - ShellSignalBase;
  if (!is_contained({SIGKILL, SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGUSR1,
                     SIGUSR2, SIGALRM, SIGXFSZ},
                    Signal))
    return Error::success();
  return breakDown(
      Who + " was killed from outside by " + signalName(Signal) +
      (Signal == SIGKILL ? "; the machine may be out of memory" : ""));
}

} // namespace iselfuzz
