// A function written as statements on mutable variables, which is the form in
// which the passes after selection see it. See docs/internals/generators.md.

#pragma once

#include "fuzzers/ir/Draft.h"
#include "fuzzers/ir/LegalTypes.h"
#include "fuzzers/ir/ResultArea.h"

#include "llvm/IR/ValueHandle.h"

namespace iselfuzz::irgen {

/// What a routine dwells on. A pair is the least and the most.
struct RoutineStyle {
  std::pair<unsigned, unsigned> Variables, Statements, Pointers, StackObjects;
  /// The weights of the statements.
  double Compute, Copy, Select, Access, Advance, Call, Branch, Loop, Temporary;
};

/// No statement makes poison or has undefined behaviour, on any input whose
/// pointers are good.
class Routine {
public:
  Routine(Draft &D, const RoutineStyle &Style, ArrayRef<LegalType> Legal)
      : D(D), B(D.B), Rng(D.Rng), Style(Style), Legal(Legal), Results(D) {}

  /// Fills the draft, and leaves it one variable to return.
  void write();

private:
  using Handle = WeakTrackingVH;

  /// All that differs from one path through the function to another.
  struct State {
    /// The numbers, and then the pointers of the Windows.
    SmallVector<Handle, 16> Variables;
    /// The latest operation on scalar integers, and the latest comparison.
    Handle Computed, Compared;
  };

  /// Memory that accesses keep close together in.
  struct Window {
    /// Its pointer's place among the variables.
    unsigned Variable;
    /// What most accesses take.
    Type *Element;
    Align Alignment;
    /// How far from the pointer it starts.
    int64_t Start = 0;
    /// One on the stack has StackWindowSize bytes, and never moves.
    bool IsOnStack = false;
  };
  static constexpr unsigned StackWindowSize = 32;

  // Routine.cpp: variables, and statements on them.
  unsigned count(std::pair<unsigned, unsigned> Range) {
    return Rng.between(Range.first, Range.second);
  }
  void declareVariables();
  Handle &anyVariable();
  /// Another than \p Except, if there is one. Null if none has the type.
  Handle *variableOf(Type *Ty, const Value *Except = nullptr);
  Handle &integerVariable();
  /// \p Number, extended in either way or truncated.
  Value *resize(Value *Number, Type *Ty);
  Constant *constant(Type *Ty);
  /// Another variable of the type of \p Like, or a constant.
  Value *partnerOf(Value *Like, double ConstantShare);
  /// Makes \p Variable depend on \p Other too, which has its type.
  void mixInto(Handle &Variable, Value *Other);
  bool mayBranch() const;
  void statements(unsigned Count);
  void compute();
  void copy();
  void select();
  void call();

  // Branches.cpp
  Value *comparison();
  Value *condition();
  BasicBlock *newBlock();
  void enter(BasicBlock *Block);
  void branchOn(Value *Condition, BasicBlock *IfTrue, BasicBlock *IfFalse);
  /// Goes on in \p Join, where each of \p Paths ends.
  void merge(ArrayRef<std::pair<BasicBlock *, State>> Paths, BasicBlock *Join);
  void similarArm(ArrayRef<uint64_t> Seeds, bool IsFirst);
  void branch();
  void loop();
  /// Lets some inputs go around \p Body.
  void sometimes(function_ref<void()> Body);

  // Accesses.cpp
  Value *offset(Value *Pointer, int64_t Bytes);
  Type *pickElement();
  int64_t pickEdge(uint64_t Most);
  void addPointer();
  /// Returns the object, whose window holds input.
  AllocaInst *openStackObject(bool HasLifetime);
  void closeStackObject();
  Place placeIn(const Window &Where, Type *Ty, int64_t Slot);
  Value *storable(Type *Ty);
  void absorb(Value *Loaded);
  void access();
  void advance();
  void temporary();

  Draft &D;
  IRBuilderBase &B;
  Random &Rng;
  const RoutineStyle &Style;
  ArrayRef<LegalType> Legal;
  ResultArea Results;

  State Now;
  unsigned Numbers = 0;
  SmallVector<Window, 4> Windows;
  /// Read for the first values of variables and stack objects.
  Value *Input = nullptr;
  /// How many branches and loops enclose the next statement.
  unsigned Depth = 0;
  /// If set, the next statement differs in one detail from what its seed gives.
  bool Twists = false;
};

} // namespace iselfuzz::irgen
