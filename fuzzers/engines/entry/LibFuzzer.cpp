// The fuzz target for libFuzzer.

#include "fuzzers/engines/Harness.h"

#include "llvm/ADT/StringExtras.h"

using namespace iselfuzz;

/// libFuzzer reads this section beside the counters of its own process, in
/// which no compile runs.
[[gnu::used, gnu::retain, gnu::section("__libfuzzer_extra_counters")]] alignas(
    64) static uint8_t Counters[CoverageSlots];

static Harness *TheHarness;
/// The share of mutations that is left to libFuzzer's byte mutators.
static double ByteShare = 0.02;
/// OSS-Fuzz rejects a target that fails within four runs from an empty corpus,
/// which generated programs often do. So those runs get only bytes.
static unsigned QuietRuns = 4;

/// Flags that the user's own, which come later, override.
static void addDefaultFlags(int &Argc, char **&Argv) {
  static std::string MaxLength = "-max_len=" + utostr(MaxInputBytes);
  static std::vector<char *> Arguments(Argv, Argv + Argc + 1);
  Arguments.insert(Arguments.begin() + 1, MaxLength.data());
  ++Argc;
  Argv = Arguments.data();
}

static size_t copyTo(uint8_t *Output, StringRef Bytes) {
  copy(Bytes, Output);
  return Bytes.size();
}

// NOLINTBEGIN(readability-identifier-naming): libFuzzer fixes these names.
extern "C" {

size_t LLVMFuzzerMutate(uint8_t *Data, size_t Size, size_t MaxSize);

int LLVMFuzzerInitialize(int *Argc, char ***Argv) {
  // Before libFuzzer sets up its signal handlers and its timer.
  serveJobsIfWorker(*Argc, *Argv);
  TheHarness = new Harness(**Argv);
  // Given files and not folders, libFuzzer only runs them.
  if (none_of(ArrayRef(*Argv, *Argc).drop_front(),
              [](const char *Word) { return sys::fs::is_regular_file(Word); }))
    TheHarness->startProbing();
  if (std::getenv("ISELFUZZ_BYTES_ONLY"))
    ByteShare = 1;
  addDefaultFlags(*Argc, *Argv);
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  if (TheHarness->mustStop())
    std::_Exit(0);
  QuietRuns -= QuietRuns > 0;
  for (uint32_t Slot : TheHarness->test(toStringRef(ArrayRef(Data, Size))))
    Counters[Slot] = 1;
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *Data, size_t Size, size_t MaxSize,
                               unsigned Seed) {
  StringRef Parent = toStringRef(ArrayRef(Data, Size));
  Random Dice(Seed);
  std::string Mutant;
  // -minimize_crash asks for less than it gives.
  if (MaxSize < Size)
    Mutant = TheHarness->Mutator.shrink(Parent, Seed);
  else if (!QuietRuns && !Dice.chance(ByteShare))
    Mutant = TheHarness->Mutator.mutate(Parent, "", Dice.next(), MaxSize);
  if (Mutant.empty() || Mutant.size() > MaxSize)
    return LLVMFuzzerMutate(Data, Size, MaxSize);
  return copyTo(Data, Mutant);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *First, size_t FirstSize,
                                 const uint8_t *Second, size_t SecondSize,
                                 uint8_t *Output, size_t MaxSize,
                                 unsigned Seed) {
  // libFuzzer would splice half of the time. On 0 it draws again.
  constexpr double Accepted = 0.25;
  Random Dice(Seed);
  if (QuietRuns || MaxSize < FirstSize ||
      !Dice.chance(Accepted * (1 - ByteShare)))
    return 0;
  return copyTo(Output, TheHarness->Mutator.mutate(
                            toStringRef(ArrayRef(First, FirstSize)),
                            toStringRef(ArrayRef(Second, SecondSize)),
                            Dice.next(), MaxSize));
}

} // extern "C"
// NOLINTEND(readability-identifier-naming)
