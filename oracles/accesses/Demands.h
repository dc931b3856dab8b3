// What the LangRef asks of the code for each volatile or atomic access.

#pragma once

#include "oracles/accesses/AccessGraph.h"
#include "oracles/interp/Interpreter.h"

namespace iselfuzz {

/// Nothing unless \p I is a load, a store, an atomicrmw or a cmpxchg.
std::optional<AccessKind> accessKindOf(const Instruction &I);

/// Such as "a volatile read of 4 bytes".
std::string describe(const AccessKind &Kind);

/// An access that the reference made, in a form that can go to a worker.
struct MadeAccess {
  /// Its instruction's position in the function. Nothing for a callee's.
  std::optional<unsigned> Position;
  /// Whether no thread could tell if it is not atomic, or not made at all.
  bool IsUnobservable = false;

  auto operator<=>(const MadeAccess &) const = default;
};

using AccessList = std::vector<MadeAccess>;

/// The position of each instruction of \p F.
DenseMap<const Instruction *, unsigned> numberInstructions(const Function &F);

AccessList listAccesses(const RefOutcome &Run,
                        const DenseMap<const Instruction *, unsigned> &Numbers);

/// What one instruction of the program asks for.
struct Demand {
  /// As the program has it. Opaque for a call.
  AccessKind Kind = {.IsOpaque = true};
  /// Whether, if volatile, it must stay a single access.
  bool IsIndivisible = false;
  /// The ordering that it must keep. NotAtomic if it need not be atomic.
  AtomicOrdering Ordering = AtomicOrdering::NotAtomic;
};

/// One for each instruction of \p Program, which is compiled to \p MF.
std::vector<Demand> demandsOf(const Function &Program,
                              const MachineFunction &MF, Selector Which);

/// Whether the code for \p Program may hold volatile accesses that its runs do
/// not list. \p IsLifted says that it stands for MIR.
bool mayGainVolatileAccesses(const Function &Program, bool IsLifted);

} // namespace iselfuzz
