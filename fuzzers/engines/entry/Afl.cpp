// The fuzz target for AFL++: a deferred fork server in persistent mode. It
// links AFL++'s runtime, and needs none of its compilers.

#include "fuzzers/engines/Harness.h"
#include "fuzzers/engines/entry/MutatorWire.h"
#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/WithColor.h"

#include <csignal>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <unistd.h>

using namespace iselfuzz;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
int __afl_sharedmem_fuzzing = 1;
extern const char *__afl_fuzz_ptr;
extern const uint32_t *__afl_fuzz_len;
void __afl_manual_init();
int __afl_persistent_loop(unsigned Runs);
void __sanitizer_cov_trace_pc_guard_init(uint32_t *Begin, uint32_t *End);
void __sanitizer_cov_trace_pc_guard(uint32_t *Guard);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

/// afl-fuzz searches the file for these, to learn what the program can do.
[[gnu::used, gnu::retain]] static const char Abilities[] =
    "##SIG_AFL_PERSISTENT##\0##SIG_AFL_DEFER_FORKSRV##";

/// Each is an edge to AFL++, which sizes its map by them.
static uint32_t Guards[CoverageSlots];

static constexpr const char *MapVariable = "__AFL_SHM_ID";

/// Before AFL++'s own constructor, which starts the fork server if a tool does
/// not defer it.
[[gnu::constructor(101)]] static void registerGuards() {
  if (std::getenv(MapVariable))
    __sanitizer_cov_trace_pc_guard_init(std::begin(Guards), std::end(Guards));
}

static void serveMutations(Harness &Tester) {
  InputMutator &Mutator = Tester.Mutator;
  while (auto Asked = readFramed<mutator_wire::Request>()) {
    const auto &[Seed, What, MaxBytes, Parent, Donor] = *Asked;
    std::string Mutant = What == mutator_wire::Operation::Shrink
                             ? Mutator.shrink(Parent, Seed)
                             : Mutator.mutate(Parent, Donor, Seed, MaxBytes);
    Tester.exitOnBreakdown();
    outs() << framed(Mutant);
    outs().flush();
  }
}

/// Between two inputs the fork server's child is stopped, and would stay so
/// forever if afl-fuzz were killed.
static void dieWith(pid_t Parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != Parent)
    _exit(2);
}

/// Returns in each child of the fork server, or at once if AFL++ is not there.
static void startForkServer(Harness &Tester) {
  if (!std::getenv(MapVariable))
    return;
  pid_t Server = getpid();
  dieWith(getppid());
  Tester.startProbing();
  __afl_manual_init();
  if (getpid() != Server)
    dieWith(Server);
  for (const char *Variable : {MapVariable, "__AFL_SHM_FUZZ_ID"}) {
    // An afl-fuzz that the run has to kill would leak its shared memory. Linux
    // keeps a removed segment for as long as anybody uses it.
    if (int Id = 0; Tester.isSupervised() &&
                    to_integer(StringRef(std::getenv(Variable)), Id))
      shmctl(Id, IPC_RMID, nullptr);
    // A worker has AFL++'s runtime too, and must leave the map alone.
    unsetenv(Variable);
  }
}

int main(int Argc, char **Argv) {
  serveJobsIfWorker(Argc, Argv);
  Harness Tester(Argv[0]);
  std::vector<StringRef> Files(Argv + 1, Argv + Argc);
  if (Files.size() == 1 && Files[0] == mutator_wire::ServeFlag) {
    serveMutations(Tester);
    return 0;
  }
  __afl_sharedmem_fuzzing &= Files.empty();
  if (Files.empty())
    Files = {"/dev/stdin"};
  pid_t Engine = getppid();
  startForkServer(Tester);

  auto Test = [&](StringRef Bytes) {
    for (uint32_t Slot : Tester.test(Bytes))
      __sanitizer_cov_trace_pc_guard(&Guards[Slot]);
    if (Tester.mustStop())
      kill(Engine, SIGINT);
  };
  while (__afl_persistent_loop(UINT_MAX)) {
    if (__afl_fuzz_ptr) {
      Test({__afl_fuzz_ptr, *__afl_fuzz_len});
      continue;
    }
    for (StringRef Path : Files) {
      Expected<std::string> Bytes = readFile(Path);
      if (!Bytes) {
        WithColor::error(errs(), "iselfuzz")
            << toString(Bytes.takeError()) << '\n';
        return 2;
      }
      Test(*Bytes);
    }
  }
  return 0;
}
