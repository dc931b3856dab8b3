// iselfuzz-planted faults, and iselfuzz-planted held-out-faults

#include "cli/Command.h"
#include "tests/benchmarks/planted/Faults.h"

namespace iselfuzz {

template <typename Kind> static void list(ArrayRef<Kind> Faults) {
  for (const Kind &Each : Faults)
    outs() << Each.Name << ' ' << Each.Target << '\n';
}

static Expected<ExitStatus> listFaults() {
  list(dagFaults());
  list(giselFaults());
  return ExitStatus::NothingFound;
}

static Expected<ExitStatus> listHeldOutFaults() {
  list(heldOutDAGFaults());
  list(heldOutGISelFaults());
  list(heldOutMachineFaults());
  return ExitStatus::NothingFound;
}

static Command Faults("faults", "List the faults and their targets",
                      listFaults);
static Command HeldOutFaults("held-out-faults",
                             "List the held-out faults and their targets",
                             listHeldOutFaults);

} // namespace iselfuzz
