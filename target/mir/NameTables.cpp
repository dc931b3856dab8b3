#include "target/mir/NameTables.h"

#include "support/LLVM.h"

#include "llvm/CodeGen/MIRParser/MIParser.h"

#include <map>

namespace iselfuzz {

/// The private members of PerTargetMIParsingState. It fills each table on first
/// use, unless that has entries already. All point to a target's static data.
struct ParsingState {
  using Tables = std::array<StringMap<uintptr_t>, 10>;
  const TargetSubtargetInfo *Subtarget;
  Tables Names;
};
static_assert(sizeof(ParsingState) == sizeof(PerTargetMIParsingState));

static thread_local ParsingState::Tables *Kept = nullptr;

KeptNameTables::KeptNameTables(Triple::ArchType Arch) {
  // Never destroyed, since their entries are not of the type declared here.
  static thread_local auto &ByArch =
      *new std::map<Triple::ArchType, ParsingState::Tables>;
  Kept = &ByArch[Arch];
}

KeptNameTables::~KeptNameTables() { Kept = nullptr; }

static void swapWithKept(ParsingState &State) {
  if (Kept)
    for (auto [Own, Other] : zip(State.Names, *Kept))
      Own.swap(Other);
}

// The linker sends LLVM's calls here: see cmake/LinkLLVM.cmake. The constructor
// is inline, and starts with the first of these.

#define CONSTRUCT "_ZN4llvm23PerTargetMIParsingState20initNames2RegClassesEv"
void realConstruct(ParsingState &) asm("__real_" CONSTRUCT);
void hookConstruct(ParsingState &) asm("__wrap_" CONSTRUCT);

void hookConstruct(ParsingState &State) {
  swapWithKept(State);
  realConstruct(State);
}

#define DESTROY "_ZN4llvm23PerTargetMIParsingStateD2Ev"
void realDestroy(ParsingState &) asm("__real_" DESTROY);
void hookDestroy(ParsingState &) asm("__wrap_" DESTROY);

void hookDestroy(ParsingState &State) {
  swapWithKept(State);
  realDestroy(State);
}

} // namespace iselfuzz
