#include "target/coverage/Sanitizer.h"

#include <cstdlib>

namespace iselfuzz {

struct PcTableEntry {
  uintptr_t Address, Flags;
};

// The linker defines the bounds of those sections that there are.
#define SECTION_BOUNDS(Type, Name, Section)                                    \
  extern Type Name##Start[] asm("__start___sancov_" Section)                   \
      __attribute__((weak, visibility("hidden")));                             \
  extern Type Name##End[] asm("__stop___sancov_" Section)                      \
      __attribute__((weak, visibility("hidden")))
SECTION_BOUNDS(uint8_t, Counters, "cntrs");
SECTION_BOUNDS(const PcTableEntry, Pcs, "pcs");
SECTION_BOUNDS(uint32_t, Guards, "guards");

MutableArrayRef<uint8_t> sanitizerCounters() {
  return {CountersStart, CountersEnd};
}

std::vector<uintptr_t> sanitizerCounterAddresses() {
  std::vector<uintptr_t> Addresses;
  // The two sections run in parallel, unless some objects have only one.
  if (PcsEnd - PcsStart == CountersEnd - CountersStart)
    for (const PcTableEntry &Entry : ArrayRef(PcsStart, PcsEnd))
      Addresses.push_back(Entry.Address);
  return Addresses;
}

// The hook runs before constructors do, and may be instrumented itself if it
// calls anything. So these are plain arrays, as long as the guards' section.
static bool *IsPassed;
static struct Passage {
  size_t Guard;
  uintptr_t Return;
} *Passages;
static size_t PassageCount;

void restartGuards() {
  if (size_t Guards = GuardsEnd - GuardsStart; Guards && !IsPassed) {
    Passages = static_cast<Passage *>(calloc(Guards, sizeof(Passage)));
    IsPassed = static_cast<bool *>(calloc(Guards, sizeof(bool)));
  }
  while (PassageCount)
    IsPassed[Passages[--PassageCount].Guard] = false;
}

std::vector<uintptr_t> passedGuards() {
  std::vector<uintptr_t> Returns;
  for (const Passage &Each : ArrayRef(Passages, PassageCount))
    Returns.push_back(Each.Return);
  return Returns;
}

// The linker sends each call here: see cmake/LinkLLVM.cmake. What a guard holds
// belongs to the engine, so a guard is known by its place.
#define PASS_GUARD "__sanitizer_cov_trace_pc_guard"
[[gnu::weak]] void realPassGuard(uint32_t *) asm("__real_" PASS_GUARD);
void hookPassGuard(uint32_t *) asm("__wrap_" PASS_GUARD);

[[clang::no_sanitize("coverage")]] void hookPassGuard(uint32_t *Guard) {
  if (IsPassed && Guard >= GuardsStart && Guard < GuardsEnd)
    if (size_t Index = Guard - GuardsStart; !IsPassed[Index]) {
      IsPassed[Index] = true;
      Passages[PassageCount++] = {
          Index, reinterpret_cast<uintptr_t>(__builtin_return_address(0))};
    }
  if (realPassGuard)
    realPassGuard(Guard);
}

uintptr_t guardCallbackAddress() {
  return reinterpret_cast<uintptr_t>(&hookPassGuard);
}

} // namespace iselfuzz
