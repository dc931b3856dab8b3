// Follows the single changes that a pass makes to IR or to MIR.

#pragma once

#include "target/explain/Hooked.h"
#include "target/explain/Listing.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"

#include <functional>

namespace llvm {
class Function;
class Instruction;
class MachineFunction;
} // namespace llvm

namespace iselfuzz {

/// Sees the changes on this thread while it lives and is on. At such a moment
/// the function may be half rewritten.
class ChangeWatch : public Hooked<ChangeWatch> {
public:
  /// It gets the function, if that is MIR. The watch is off meanwhile.
  using Viewer = std::function<void(const MachineFunction *)>;

  /// \p View is called around each change.
  explicit ChangeWatch(Viewer View) : View(std::move(View)) {}

  /// The instructions that are not dead.
  Listing list(Function &F) const;
  Listing list(const MachineFunction &MF) const;

  /// For the hooks.
  void beforeChange(const MachineFunction *MF = nullptr);
  void afterChange(const MachineFunction *MF = nullptr);
  void noteMade(const void *Object);

  bool IsOn = false;
  /// Whether to take the stacks that make instructions, which is slow.
  bool TakesStacks = false;
  /// That of the latest change, if stacks are taken.
  RawStack Taking;

private:
  struct Birth {
    /// Tells apart the objects that have had one address.
    uint64_t Number = 0;
    RawStack Stack;
  };

  void noteBirth(ListedOperation &Entry, const void *Object,
                 unsigned Opcode) const;

  Viewer View;
  DenseMap<const void *, Birth> Births;
  uint64_t Made = 0;
};

/// Those with an effect, and all that they depend on.
SetVector<const Instruction *> liveInstructions(const Function &F);

/// Without an identity or a stack.
ListedOperation describeInstruction(const Instruction &I);

} // namespace iselfuzz
