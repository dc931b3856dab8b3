// iselfuzz-planted faults

#include "cli/Command.h"
#include "tests/benchmarks/planted/Faults.h"

namespace iselfuzz {

static Expected<ExitStatus> listFaults() {
  auto List = [](auto Faults) {
    for (const auto &Each : Faults)
      outs() << Each.Name << ' ' << Each.Target << '\n';
  };
  List(dagFaults());
  List(giselFaults());
  return ExitStatus::NothingFound;
}

static Command Faults("faults", "List the faults and their targets",
                      listFaults);

} // namespace iselfuzz
