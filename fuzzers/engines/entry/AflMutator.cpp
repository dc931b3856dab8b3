// AFL++'s custom mutator. afl-fuzz loads it, so it holds no more of LLVM than
// it must, and leaves the work to a copy of the fuzz target.

#include "fuzzers/engines/entry/MutatorWire.h"
#include "support/Process.h"
#include "support/Random.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace iselfuzz;
using mutator_wire::Operation;

namespace {
/// Nearly every mutant reaches something new at first, for which AFL++ would
/// stay with one input for thousands of runs.
constexpr unsigned MutantsPerVisit = 32;
/// Each step costs a compile, and few leave the coverage as it was.
constexpr int TrimSteps = 4;
constexpr double SpliceShare = 0.2;

[[noreturn]] void giveUp(const Twine &Message) {
  WithColor::error(errs(), "iselfuzz") << Message << '\n';
  std::exit(2);
}

/// The fuzz target on afl-fuzz's command line, whose name may hold its plan.
/// The state that afl-fuzz passes has another layout in each version.
std::string findFuzzTarget() {
  StringRef Found;
  auto Arguments = MemoryBuffer::getFileAsStream("/proc/self/cmdline");
  if (Arguments)
    for (StringRef Word : split((*Arguments)->getBuffer(), '\0'))
      if (sys::path::filename(Word).starts_with("iselfuzz-afl"))
        Found = Word;
  if (Found.empty())
    giveUp("this mutator needs a fuzz target whose name starts with "
           "iselfuzz-afl");
  Expected<std::string> Path = findProgram(Found);
  if (!Path)
    giveUp(toString(Path.takeError()));
  return *Path;
}

struct CustomMutator {
  explicit CustomMutator(unsigned Seed) : Dice(Seed) {}

  /// Sets Result, which is empty if the server found none.
  void ask(Operation What, StringRef Parent, StringRef Donor, size_t MaxBytes);

  Random Dice;
  std::unique_ptr<ChildProcess> Server;
  std::string Result;
  /// The shortest input so far of the trimming that is under way.
  std::string Trimmed;
  int TrimStep = 0;
};

void CustomMutator::ask(Operation What, StringRef Parent, StringRef Donor,
                        size_t MaxBytes) {
  if (!Server)
    if (Error Failure =
            ChildProcess::start({findFuzzTarget(), mutator_wire::ServeFlag})
                .moveInto(Server))
      giveUp(toString(std::move(Failure)));
  mutator_wire::Request Asked{Dice.next(), What, MaxBytes, Parent.str(),
                              Donor.str()};
  // The server bounds its own work.
  Clock::time_point Deadline = secondsFromNow(Budget().wallSeconds());
  auto Read = [&](MutableArrayRef<char> Bytes) {
    return Server->receive(Bytes, Deadline);
  };
  if (Server->send(framed(Asked), Deadline))
    if (auto Reply = readFramed<std::string>(Read)) {
      Result = std::move(*Reply);
      return;
    }
  ProcessEnd End = Server->finish(secondsFromNow(1));
  giveUp("the mutator ended with " + End.describe() + "\n" + End.Errors);
}
} // namespace

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-identifier-naming): AFL++ fixes these names.
extern "C" {

void *afl_custom_init(void *, unsigned Seed) { return new CustomMutator(Seed); }

void afl_custom_deinit(CustomMutator *Self) { delete Self; }

unsigned afl_custom_fuzz_count(CustomMutator *, const char *, size_t) {
  return MutantsPerVisit;
}

size_t afl_custom_fuzz(CustomMutator *Self, const char *Input, size_t Size,
                       char **Output, const char *Other, size_t OtherSize,
                       size_t MaxSize) {
  bool Splice = Other && Self->Dice.chance(SpliceShare);
  Self->ask(Operation::Mutate, {Input, Size},
            Splice ? StringRef(Other, OtherSize) : "", MaxSize);
  *Output = Self->Result.data();
  return Self->Result.size();
}

int afl_custom_init_trim(CustomMutator *Self, const char *Input, size_t Size) {
  Self->Trimmed.assign(Input, Size);
  Self->TrimStep = 0;
  return TrimSteps;
}

size_t afl_custom_trim(CustomMutator *Self, char **Output) {
  Self->ask(Operation::Shrink, Self->Trimmed, "", Self->Trimmed.size());
  *Output = Self->Result.data();
  return Self->Result.size();
}

/// A step that succeeds is free, since there may be more to drop.
int afl_custom_post_trim(CustomMutator *Self, unsigned char Kept) {
  if (Kept)
    Self->Trimmed = Self->Result;
  else
    ++Self->TrimStep;
  return Self->TrimStep;
}

} // extern "C"
// NOLINTEND(readability-identifier-naming)
#pragma GCC visibility pop
