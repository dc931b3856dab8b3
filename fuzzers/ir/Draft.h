// A function while it is being generated: its values and where operands come
// from.

#pragma once

#include "fuzzers/ir/Places.h"
#include "fuzzers/ir/TypePicker.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/NoFolder.h"
#include "llvm/Support/SaveAndRestore.h"

namespace iselfuzz::irgen {

/// Parameters are added on demand, so the body grows in a stand-in function
/// until FunctionSignature.h gives it its real one.
class Draft {
public:
  /// \p Size is about how many operations there will be.
  Draft(Function &Body, const TargetSemantics &Semantics, const IRKnobs &Knobs,
        Random &Rng, unsigned Size);
  Draft(const Draft &) = delete;

  const TargetSemantics &Semantics;
  const IRKnobs &Knobs;
  Random &Rng;
  /// Folds nothing: untidy IR is the point.
  IRBuilder<NoFolder, IRBuilderCallbackInserter> B;
  TypePicker Types;
  Places Memory;

  Function &function() const { return Body; }
  Module &module() const { return *Body.getParent(); }
  const DataLayout &layout() const { return Body.getDataLayout(); }

  bool isTiny() const { return Size <= 4; }
  /// Whether to take a risk that a tiny program takes with \p Probability.
  bool dares(double Probability);

  //===-- Operands ----------------------------------------------------------//

  /// A constant or a variable.
  Value *operand(Type *Ty);
  /// An earlier result, preferably one without a use, or else a new input.
  Value *variable(Type *Ty);
  /// A parameter, usually new, that later operations may use too.
  Value *parameter(Type *Ty);
  /// Usually the same parameter each time, and never another's operand. For a
  /// mask or a length, which combines want to be equal.
  Value *sharedParameter(Type *Ty);
  /// May have poison lanes.
  Constant *constant(Type *Ty);
  /// Has no poison lanes, and may be an array.
  Constant *wholeConstant(Type *Ty);
  /// \p Whole, now and then with some lanes made poison.
  Constant *withPoisonLanes(Constant *Whole);
  /// The latest result that nothing uses yet, or null.
  Value *latest() const;

  /// A parameter that is not offered as an operand.
  Argument *addParameter(Type *Ty);
  bool hasRoomForParameters() const {
    return Parameters.size() - Abandoned < Knobs.MaxParameters;
  }
  ArrayRef<unique_value> parameters() const { return Parameters; }

  //===-- Results -----------------------------------------------------------//

  /// While one lives, what is built is left alone: it is not changed, given
  /// flags or used as an operand.
  struct Scaffolding : SaveAndRestore<bool> {
    explicit Scaffolding(Draft &D) : SaveAndRestore(D.Recording, false) {}
  };

  /// What was built since the last commit, apart from scaffolding.
  ArrayRef<Instruction *> recent() const { return Recent; }
  /// Counts \p Built as recent, though it was made as scaffolding or by hand.
  void adopt(Instruction &Built) { Recent.push_back(&Built); }
  /// Puts \p New in the place of \p Old, which is recent.
  void replace(Instruction &Old, Instruction *New);
  /// Offers the recent instructions as operands.
  void commit();
  /// Offers \p Known as an operand, if it is a number. It needs no observing.
  void offer(Value &Known);

  /// Calls \p Build, which must add no block and says whether it built
  /// anything. Takes all of it back, and says no, if the profile leaves any
  /// out, and as a rule if it needsUnrolling.
  bool tryWithinLimits(function_ref<bool()> Build);

  /// Marks the start of code whose results will not dominate what follows.
  size_t openScope() const { return Pool.size(); }
  /// Withdraws the results since \p Scope. Returns those yet to be observed.
  SmallVector<Value *> closeScope(size_t Scope);
  /// \p Result as one or more values that are easier to store or return.
  SmallVector<Value *> takeApart(Value *Result);
  /// Stores each of \p Results where the caller sees it.
  void observe(ArrayRef<Value *> Results);

private:
  struct Candidate {
    Value *Result;
    /// No operation has taken it yet.
    bool Fresh;
  };

  Value *reuse(Type *Ty);
  Value *input(Type *Ty);
  Value *assemble(Type *Ty);

  Function &Body;
  const unsigned Size;
  SmallVector<unique_value, 8> Parameters;
  SmallVector<Value *, 8> OfferedParameters;
  SmallDenseMap<Type *, Value *> SharedParameters;
  SmallVector<Candidate, 32> Pool;
  SmallVector<Instruction *, 16> Recent;
  bool Recording = true;
  /// How many parameters were added for code that was taken back.
  size_t Abandoned = 0;
};

} // namespace iselfuzz::irgen
