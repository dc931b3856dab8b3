// Finds the types for which an intrinsic is overloaded, from some that its call
// must have.

#pragma once

#include "fuzzers/patterns/Sketch.h"
#include "target/arch/Architecture.h"

namespace iselfuzz::patterns {

/// A call on the parameters of its own function, but for its immediates, that
/// the reference can judge as a lone call.
struct ModelCall {
  std::unique_ptr<Module> M;
  CallInst *Call = nullptr;
};

struct CallWish {
  Intrinsic::ID ID;
  /// What the free types are made from.
  ArrayRef<Type *> Candidates;
  /// 0 if the signature will do, more if it is second best, and nothing if not.
  function_ref<std::optional<unsigned>(FunctionType *)> Misfit;
  /// The value of the immediate that is this operand.
  function_ref<uint64_t(unsigned Operand)> Immediate;
  /// How many signatures to look at.
  unsigned MaxSignatures = 0;
};

std::optional<ModelCall> findCall(const CallWish &Wish, const Workshop &Shop,
                                  Random &Rng);

/// \p Types with their lanes and masks, and the usual scalars.
SmallVector<Type *> withRelatives(ArrayRef<Type *> Types, const Workshop &Shop);

const IntrinsicRules &intrinsicRules(const Workshop &Shop);

/// Keeps an operand small if it is a stride, an index or a length of an access.
Value *keepNearby(Draft &D, const CallInst &Model, unsigned Index,
                  Value *Operand);

} // namespace iselfuzz::patterns
