#include "target/mir/NameTables.h"

#include "support/LLVM.h"
#include "support/compat/Hooks.h"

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

// The linker sends LLVM's calls here: see support/compat/Hooks.h. The
// constructor is inline, and starts with the first of these.

void realConstruct(ParsingState &) asm("__real_" FILL_NAME_TABLES);
void hookConstruct(ParsingState &) asm("__wrap_" FILL_NAME_TABLES);

void hookConstruct(ParsingState &State) {
  swapWithKept(State);
  realConstruct(State);
}

void realDestroy(ParsingState &) asm("__real_" DESTROY_NAME_TABLES);
void hookDestroy(ParsingState &) asm("__wrap_" DESTROY_NAME_TABLES);

void hookDestroy(ParsingState &State) {
  swapWithKept(State);
  realDestroy(State);
}

} // namespace iselfuzz
