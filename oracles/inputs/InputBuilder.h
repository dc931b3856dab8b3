// Makes an input up while the reference runs on it, since only a run tells what
// memory a function needs and what types it expects there.

#pragma once

#include "oracles/inputs/Trials.h"
#include "oracles/inputs/ValueSource.h"

#include "llvm/ADT/BitVector.h"

#include <optional>

namespace llvm {
class Argument;
class GlobalVariable;
class PointerType;
} // namespace llvm

namespace iselfuzz {

/// The bytes from Low up to High, counted from a pointer.
struct Extent {
  int64_t Low = 0, High = 0;

  int64_t size() const { return High - Low; }
  Extent shifted(int64_t By) const { return {Low + By, High + By}; }
  Extent joined(Extent Other) const {
    return {std::min(Low, Other.Low), std::max(High, Other.High)};
  }
  bool operator==(const Extent &) const = default;
};

/// What the runs of one function share.
struct InputSpace {
  InputSpace(const Function &F, const TargetSemantics &Semantics,
             Surroundings *Outside);

  const Function &F;
  const TargetSemantics &Semantics;
  Surroundings *Outside;
  ProgramHints Hints;
  SmallVector<const GlobalVariable *> Globals;
  /// How far from its pointer a buffer may stretch. A power of two.
  int64_t Reach;
  uint64_t MaxSteps = 0;
  /// That of the next input.
  unsigned VScale = 0;
  /// The memory that each pointer needed lately, by the order of their making.
  SmallDenseMap<unsigned, Extent, 4> RecentExtents;
};

/// One input in the making.
class InputBuilder {
public:
  enum class Buffers {
    /// As recent runs needed, which is quick but may be too small.
    Usual,
    Largest,
  };

  InputBuilder(InputSpace &Space, ValueSource Values, Buffers Sizes)
      : Space(Space), Values(std::move(Values)), Sizes(Sizes) {}

  /// Call once. If the function returns, each buffer holds what was touched and
  /// a guard on either side.
  Trial explore();

  std::vector<RefValue> takeDrawn() { return Values.takeDrawn(); }
  /// Steps, and as many again as handling the memory is worth.
  uint64_t effort() const { return Effort; }

private:
  /// What is known of the Buffer with the same index.
  struct Region {
    /// Where its first pointer points. The extents count from here.
    uint64_t Anchor;
    Extent Held, Needed;
    unsigned PointerIndex;
    /// The type of the pointers that may share it, if any may.
    Type *SharedAs = nullptr;
    bool IsShared = false;
    /// One for each byte held: whether the function has seen or set it.
    BitVector Touched = {};
  };

  /// What a parameter's attributes and uses ask of a pointer.
  struct Demands {
    Placement Place = {};
    int64_t Size = 0;
    bool MayBeStray = true, MayAlias = true, IsLoaded = false;
    /// Whether it seems to serve as a value alone.
    bool IsIdle = false;
  };

  Demands demandsOf(const Argument &Parameter) const;
  RefValue drawValue(Type *Ty, AttributeSet Promises, const Demands &Asked);
  APInt drawPointer(PointerType *Ty, const Demands &Asked);
  std::optional<uint64_t> drawAlias(PointerType *Ty, const Demands &Asked,
                                    unsigned PointerIndex);
  Region &addRegion(unsigned PointerIndex, int64_t Size, uint64_t Skew,
                    StringRef Global = {});
  void hold(unsigned Index, Extent Wanted);
  Extent guarded(unsigned Index) const;
  void fillBeforeRead(unsigned Index, uint64_t Offset, Type *Ty, uint64_t Size);
  void touch(unsigned Index, uint64_t Offset, uint64_t Size);
  RefOutcome run(InterpreterOptions Options);
  RefOutcome trimAndRun(const RefOutcome &FirstRun);
  void recordExtents();

  InputSpace &Space;
  ValueSource Values;
  Buffers Sizes;
  CallInput Input;
  SmallVector<Region, 2> Regions;
  unsigned PointersMade = 0;
  uint64_t Effort = 0;
};

} // namespace iselfuzz
