#include "support/Interrupt.h"

#include <atomic>
#include <csignal>

namespace iselfuzz {

static std::atomic<int> FirstSignal;

void catchInterrupts() {
  struct sigaction Action{};
  Action.sa_handler = [](int Signal) {
    int None = 0;
    FirstSignal.compare_exchange_strong(None, Signal);
  };
  Action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (int Signal : {SIGINT, SIGTERM})
    sigaction(Signal, &Action, nullptr);
  // Under nohup, the work is meant to outlive its terminal.
  struct sigaction OnHangup{};
  sigaction(SIGHUP, nullptr, &OnHangup);
  if (OnHangup.sa_handler != SIG_IGN)
    sigaction(SIGHUP, &Action, nullptr);
  // A file past its size limit is then an error like a full disk, not a death.
  signal(SIGXFSZ, SIG_IGN);
}

bool interrupted() { return FirstSignal != 0; }
int interruptingSignal() { return FirstSignal; }

} // namespace iselfuzz
