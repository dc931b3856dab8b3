#include "target/coverage/BlockProbes.h"

#include "support/Backtrace.h"
#include "target/coverage/BlockTable.h"
#include "target/coverage/Sanitizer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

namespace iselfuzz {

#ifdef __aarch64__
static constexpr uint8_t Breakpoint[] = {0x00, 0x00, 0x20, 0xd4}; // brk #0
static constexpr uintptr_t ReportedPastBreakpoint = 0;
static auto &programCounter(ucontext_t &Saved) { return Saved.uc_mcontext.pc; }
#else
static constexpr uint8_t Breakpoint[] = {0xcc}; // int3
static constexpr uintptr_t ReportedPastBreakpoint = 1;
static auto &programCounter(ucontext_t &Saved) {
  return Saved.uc_mcontext.gregs[REG_RIP];
}
#endif

namespace {
struct ProbeState {
  BlockSite *find(uintptr_t InMemory) const {
    for (const std::unique_ptr<BlockTable> &Table : Tables)
      if (BlockSite *Site = Table->find(InMemory - Bias))
        return Site;
    return nullptr;
  }

  /// A block may be in several tables, and is wanted until all retire it.
  bool isWanted(const BlockSite &Site) const {
    return any_of(Tables, [&](const std::unique_ptr<BlockTable> &Table) {
      BlockSite *Same = Table->find(Site.Address);
      return Same && !Same->isRetired();
    });
  }

  char *codeAt(const BlockSite &Site) const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<char *>(Bias + Site.Address);
  }

  void patch(const BlockSite &Site, const void *Bytes) const {
    char *Code = codeAt(Site);
    memcpy(Code, Bytes, sizeof(Breakpoint));
    __builtin___clear_cache(Code, Code + sizeof(Breakpoint));
  }

  Error add(StringRef Path);

  const uintptr_t Bias = loadBias();
  std::vector<std::unique_ptr<BlockTable>> Tables;
  /// The breakpoints that are out. It has room for all, since a signal handler
  /// cannot allocate.
  std::vector<BlockSite *> Fired;
  std::vector<BlockSite *> Counted;
  struct sigaction Previous{};
};
} // namespace

/// Never destroyed: LLVM's own destructors may run into breakpoints.
static ProbeState *State = nullptr;

static void onTrap(int Signal, siginfo_t *Info, void *Context) {
  auto &Next = programCounter(*static_cast<ucontext_t *>(Context));
  bool Sent = Info->si_code <= 0;
  if (!Sent)
    Next -= ReportedPastBreakpoint;
  BlockSite *Site = Sent ? nullptr : State->find(Next);
  if (!Site || Site->Kind != BlockSite::Probe::Breakpoint) {
    // Somebody else's trap happens again, as if we had never been here.
    sigaction(Signal, &State->Previous, nullptr);
    if (Sent)
      raise(Signal);
    return;
  }
  State->patch(*Site, &Site->Detail);
  State->Fired.push_back(Site);
  // Time in traps must not make a hang of a compile. This pays for slow ones.
  constexpr unsigned TrapsPerRefund = 256;
  constexpr double SecondsPerTrap = 50e-6;
  if (State->Fired.size() % TrapsPerRefund == 0)
    extendCpuTime(TrapsPerRefund * SecondsPerTrap);
}

static void catchTraps() {
  struct sigaction Action{};
  Action.sa_sigaction = onTrap;
  // On the spare stack and with other signals held, so that neither a stack
  // overflow nor a hang is ever reported from within the handler.
  Action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigfillset(&Action.sa_mask);
  sigaction(SIGTRAP, &Action, &State->Previous);
}

void withProbesCaughtFirst(function_ref<void()> Body) {
  if (!State)
    return Body();
  SaveAndRestore Usual(State->Previous);
  catchTraps();
  Body();
}

Error ProbeState::add(StringRef Path) {
  Expected<std::unique_ptr<BlockTable>> Table = BlockTable::attach(Path);
  if (!Table)
    return Table.takeError();
  MutableArrayRef<BlockSite> Sites = (*Table)->Sites;
  if (!Sites.empty()) {
    char *First = codeAt(Sites.front());
    First -= reinterpret_cast<uintptr_t>(First) % getpagesize();
    if (mprotect(First, codeAt(Sites.back()) + sizeof(Breakpoint) - First,
                 PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
      return createStringError("the system does not let code be patched: " +
                               errnoAsErrorCode().message());
  }
  Tables.push_back(std::move(*Table));
  Fired.reserve(Fired.capacity() + Sites.size());
  for (BlockSite &Site : Sites) {
    if (Site.isRetired())
      continue;
    if (Site.Kind == BlockSite::Probe::Breakpoint)
      patch(Site, Breakpoint);
    else if (Site.Kind == BlockSite::Probe::Counter)
      Counted.push_back(&Site);
  }
  return Error::success();
}

Error armBlockProbes(ArrayRef<std::string> TablePaths) {
  if (!State) {
    State = new ProbeState;
    catchTraps();
  }
  for (const std::string &Path : TablePaths)
    if (none_of(State->Tables,
                [&](const auto &Table) { return Table->Path == Path; }))
      if (Error Failure = State->add(Path))
        return Failure;
  for (BlockSite *Site : State->Fired)
    if (State->isWanted(*Site))
      State->patch(*Site, Breakpoint);
  State->Fired.clear();
  std::ranges::fill(sanitizerCounters(), 0);
  restartGuards();
  return Error::success();
}

Coverage firedBlockProbes() {
  std::vector<BlockSite *> Ran = State->Fired;
  ArrayRef<uint8_t> Counters = sanitizerCounters();
  for (BlockSite *Site : State->Counted)
    if (Counters[Site->Detail])
      Ran.push_back(Site);
  for (uintptr_t Return : passedGuards())
    if (BlockSite *Site = State->find(Return))
      Ran.push_back(Site);

  Coverage Reached;
  for (BlockSite *Site : Ran)
    if (State->isWanted(*Site))
      Reached.push_back(makeFeature(FeatureKind::Block, Site->Address));
  sort(Reached);
  Reached.erase(unique(Reached), Reached.end());
  return Reached;
}

} // namespace iselfuzz
