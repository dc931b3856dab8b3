#include "support/Fork.h"

#include "support/LLVMBuild.h"

#include "llvm/Support/Errno.h"

#include <csignal>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

namespace iselfuzz {

bool succeedsInCopy(function_ref<bool()> Attempt, double CpuSeconds) {
  pid_t Child = fork();
  if (Child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    auto Microseconds =
        static_cast<long>(1e6 * CpuSeconds * LLVMBuild::linked().slowdown());
    itimerval Limit{
        .it_value = {Microseconds / 1'000'000, Microseconds % 1'000'000}};
    setitimer(ITIMER_PROF, &Limit, nullptr);
    // Nobody reads its last words. SIGTRAP may be a block probe's.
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
