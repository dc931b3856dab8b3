// A fragment is a module whose function f has one block and no side effects but
// through its parameters. Fragments are built in sketches, and from one
// another.

#pragma once

#include "fuzzers/ir/Draft.h"
#include "target/patterns/PatternTrees.h"
#include "target/profile/ProgramFilter.h"

namespace iselfuzz::patterns {

using irgen::Draft;

/// What all sketches for one request share.
struct Workshop {
  Workshop(const TargetSpec &Target, const PatternTrees &Table);

  /// Null for a type that no IR value has, or that cannot be run.
  Type *typeOf(MVT Simple) const;
  bool isLegal(Type *Ty) const { return is_contained(LegalTypes, Ty); }

  const TargetSpec &Target;
  const PatternTrees &Table;
  const ProgramFilter Allowed;
  /// Whether there may be target intrinsics, llvm.vp.* and constrained floats.
  const bool HasExtras;
  mutable LLVMContext Context;
  const DataLayout Layout;
  IntegerType *const Word;
  SmallVector<Type *> LegalTypes;
  /// They leave nothing to chance that a pattern could object to.
  IRKnobs Knobs;
};

class Sketch {
public:
  Sketch(const Workshop &Shop, Random &Rng);
  ~Sketch();

  /// The fragment that returns \p Result, which may be null or void.
  std::unique_ptr<Module> finish(Value *Result);

  std::unique_ptr<Module> M;
  Draft D;
};

inline Function &bodyOf(const Module &Fragment) {
  return *Fragment.getFunction("f");
}
bool callsTargetIntrinsic(const Module &M);

struct Spliced {
  SmallVector<Instruction *> Copies;
  /// Null if it returns nothing.
  Value *Result = nullptr;
};

/// Copies the body of \p Fragment to the end of \p D, as scaffolding.
Spliced splice(Draft &D, const Module &Fragment, ArrayRef<Value *> Arguments);

} // namespace iselfuzz::patterns
