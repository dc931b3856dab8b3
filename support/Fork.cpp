#include "support/Fork.h"

#include "support/LLVMBuild.h"

#include "llvm/Support/Errno.h"

#include <csignal>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

namespace iselfuzz {

void limitCopy(double CpuSeconds) {
  CpuSeconds *= LLVMBuild::linked().slowdown();
  auto Microseconds = static_cast<long>(1e6 * CpuSeconds);
  itimerval Limit{
      .it_value = {Microseconds / 1'000'000, Microseconds % 1'000'000}};
  setitimer(ITIMER_PROF, &Limit, nullptr);
  // A backend that runs past an unreachable may well block, and use no CPU.
  alarm(2 + static_cast<unsigned>(20 * CpuSeconds));
}

bool succeedsInCopy(function_ref<bool()> Attempt, double CpuSeconds) {
  pid_t Child = fork();
  if (Child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    limitCopy(CpuSeconds);
    // The next jobs are not for it, and nobody reads its last words. SIGTRAP
    // may be a block probe's.
    close(STDIN_FILENO);
    close(STDERR_FILENO);
    for (int Signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT})
      signal(Signal, SIG_DFL);
    _exit(Attempt() ? 0 : 1);
  }
  int Status = -1;
  if (Child > 0)
    sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0);
  return Status == 0;
}

} // namespace iselfuzz
