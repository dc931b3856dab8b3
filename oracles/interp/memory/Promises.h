// What attributes and metadata promise about memory accesses. Backends rely on
// these promises, so a run that may break one cannot be judged.

#pragma once

#include "oracles/interp/memory/Tags.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/ConstantRangeList.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/Support/ModRef.h"

namespace iselfuzz::interp {

/// A read or write, in bounds, of an object that is not constant.
struct Access {
  Provenance Where;
  uint64_t Size = 0;
  bool IsWrite = false;
  bool IsOnStack = false;
  /// Whether its address space is one whose memory never changes.
  bool IsInvariant = false;
  /// Null for the copy of a byval argument.
  const Instruction *By = nullptr;
  /// See MemoryObject.
  bool IsInaccessible = false;
  bool IsOnHeap = false;
};

class Promises {
public:
  Promises(RunState &Run, bool IsHosted)
      : Tags(Run), Run(Run), IsHosted(IsHosted) {}

  /// The stack objects of one call have consecutive numbers, from these on.
  struct Frames {
    uint32_t Caller, Callee;
  };

  /// Starts a call of \p Callee, and marks the pointers among \p Args as having
  /// gone through its parameters. \p Site is null for the outermost call.
  void enterCall(const Function &Callee, const CallBase *Site,
                 MutableArrayRef<RefValue> Args, Frames Stack);
  /// Ends it, and marks the pointers in \p Result as having been returned.
  void leaveCall(RefValue &Result);

  /// Stops the run if \p Made may break a promise.
  void check(const Access &Made);

  TagHistory Tags;
  /// The lane that a masked access is at.
  unsigned CurrentLane = 0;

private:
  struct Parameter {
    /// The Via and the Object that the argument came with.
    uint32_t Outer = 0, Object = 0;
    ModRefInfo Allowed = ModRefInfo::ModRef;
    /// What may be done after the call with a copy that it kept, and with one
    /// that it returned.
    ModRefInfo IfKept = ModRefInfo::ModRef, IfReturned = ModRefInfo::ModRef;
    bool NoAlias = false, HasReturned = false;
    /// For noalias: what was done to each byte through it, and otherwise.
    DenseMap<uint64_t, std::array<ModRefInfo, 2>> Done;
  };

  /// The bytes that `initializes` names and that are yet to be written.
  struct Unwritten {
    /// An index into Parameters, and the offset that its argument has.
    uint32_t Index;
    int64_t Start;
    ConstantRangeList Ranges;
  };

  struct Call {
    MemoryEffects Effects;
    Frames Stack;
    bool IsTail;
    uint32_t FirstParameter, EndParameter;
    SmallVector<Unwritten, 0> Owed;
  };

  bool wentThrough(const Provenance &Pointer, uint32_t Index);
  void markReturned(Provenance &Pointer, const Call &Left);
  void checkCall(Call &Active, const Access &Made);
  void checkInitializes(Unwritten &Owed, const Access &Made);
  void checkNoAlias(Parameter &Promised, bool Through, const Access &Made);
  void checkInvariance(const Access &Made);
  bool keepsTags(const Access &Made);
  void mayBreak(StringRef Promise);

  RunState &Run;
  const bool IsHosted;
  /// Provenance::Via is an index into this, plus one.
  std::vector<Parameter> Parameters;
  SmallVector<Call, 4> Calls;
  SmallDenseSet<uint32_t, 8> Written, Invariant;
};

} // namespace iselfuzz::interp
